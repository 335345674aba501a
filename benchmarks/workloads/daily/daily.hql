INSERT OVERWRITE TABLE ${db}.orders PARTITION (dt = '${dt}')
SELECT DISTINCT order_id, customer_id, trim(product), quantity, unit_price, quantity * unit_price
FROM ods.orders WHERE dt = '${dt}' AND customer_id IS NOT NULL AND quantity > 0;

INSERT OVERWRITE TABLE ${db}.orders_rejects PARTITION (dt = '${dt}')
SELECT IF(customer_id IS NULL, 'has_customer', 'is_sale'), concat_ws(',', CAST(order_id AS STRING), product, CAST(quantity AS STRING))
FROM ods.orders WHERE dt = '${dt}' AND (customer_id IS NULL OR quantity IS NULL OR quantity <= 0);

SELECT order_id, product FROM ${db}.orders WHERE dt = '${dt}' GROUP BY order_id, product HAVING count(*) > 1 LIMIT 1;

INSERT OVERWRITE TABLE ${db}.sales PARTITION (dt = '${dt}')
SELECT order_id, country, segment, product, quantity, amount
FROM ${db}.orders o JOIN ods.customers c ON o.customer_id = c.customer_id WHERE dt = '${dt}';

INSERT OVERWRITE TABLE ${db}.country_daily PARTITION (dt = '${dt}')
SELECT country, count(DISTINCT order_id), sum(amount) FROM ${db}.sales WHERE dt = '${dt}' GROUP BY country;

INSERT OVERWRITE TABLE ${db}.top_products PARTITION (dt = '${dt}')
SELECT * FROM (
  SELECT segment, product, revenue, row_number() OVER (PARTITION BY segment ORDER BY revenue DESC, product) AS place
  FROM (SELECT segment, product, sum(amount) AS revenue FROM ${db}.sales WHERE dt = '${dt}' GROUP BY segment, product) summed) ranked
WHERE place <= 20;

INSERT OVERWRITE TABLE ${db}.country_week PARTITION (dt = '${dt}')
SELECT country, sum(orders), sum(revenue) FROM ${db}.country_daily WHERE dt BETWEEN '${dt-6d}' AND '${dt}' GROUP BY country;

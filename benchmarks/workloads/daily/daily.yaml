description: A day's order lines, cleaned, joined with their customers, summed, ranked and rolled up over seven days.

tasks:
  orders:
    clean:
      from: ods.orders
      into: ${db}.orders
      trim: true
      derive: {amount: quantity * unit_price}
      rules: {has_customer: customer_id IS NOT NULL, is_sale: quantity > 0}
      dedupe: true
    checks:
      - unique: [order_id, product]
  sales:
    load:
      into: ${db}.sales
      select: |
        SELECT order_id, country, segment, product, quantity, amount
        FROM ${db}.orders o JOIN ods.customers c ON o.customer_id = c.customer_id WHERE dt = '${dt}'
  country_daily:
    aggregate:
      from: ${db}.sales
      into: ${db}.country_daily
      by: [country]
      measures: {orders: count(DISTINCT order_id), revenue: sum(amount)}
  top_products:
    load:
      into: ${db}.top_products
      select: |
        SELECT * FROM (
          SELECT segment, product, revenue, row_number() OVER (PARTITION BY segment ORDER BY revenue DESC, product) AS place
          FROM (SELECT segment, product, sum(amount) AS revenue FROM ${db}.sales WHERE dt = '${dt}' GROUP BY segment, product) summed) ranked
        WHERE place <= 20
  country_week:
    load:
      into: ${db}.country_week
      select: |
        SELECT country, sum(orders) AS orders, sum(revenue) AS revenue
        FROM ${db}.country_daily WHERE dt BETWEEN '${dt-6d}' AND '${dt}' GROUP BY country

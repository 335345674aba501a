-- What the pipeline reads: ${days} days of ${lines} order lines as text, and the customers.
-- One line in 50 is no sale, one in 97 has no customer, and one in 100 comes twice.
CREATE DATABASE ods;
CREATE TABLE ods.customers STORED AS PARQUET AS
SELECT CAST(n AS BIGINT) AS customer_id, concat('country ', n % 40) AS country, concat('segment ', n % 3) AS segment
FROM (SELECT posexplode(split(space(4999), ' ')) AS (n, blank)) numbers;

CREATE TABLE ods.orders (order_id BIGINT, customer_id BIGINT, product STRING, quantity INT, unit_price DECIMAL(10,2))
PARTITIONED BY (dt STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';
INSERT INTO ods.orders
SELECT d * ${lines} + n DIV 4, IF(n % 97 = 0, NULL, pmod(crc32(concat(d, '-', n DIV 4)), 5000)),
  concat(' product ', pmod(crc32(concat(d, '+', n DIV 4)), 500) * 4 + n % 4), IF(n % 50 = 0, -1, 1 + n % 7),
  (1 + pmod(crc32(concat(d, '*', n)), 5000)) * 0.01, date_add('${first}', d)
FROM (SELECT posexplode(split(space(${days} - 1), ' ')) AS (d, blank)) days
CROSS JOIN (SELECT IF(i % 100 = 1, i + 1, i) AS n FROM (SELECT posexplode(split(space(${lines} - 1), ' ')) AS (i, blank)) places) numbers;

-- Wide rows with ORC, dates, decimals and regexes. Needs --hivevar data=DIR (see make-data).
SET hive.exec.dynamic.partition.mode=nonstrict;

CREATE TABLE shipments_raw (id BIGINT, customer STRING, placed_at TIMESTAMP, due DATE, arrived STRING, carrier STRING,
  depot STRING, sku STRING, quantity INT, price DECIMAL(10,2), discount DECIMAL(4,2), tax DECIMAL(4,2), freight DECIMAL(8,2),
  weight DOUBLE, currency STRING, rate DECIMAL(12,6), phone STRING, url STRING, agent STRING, street STRING, postcode STRING,
  gift BOOLEAN, stars INT, note STRING)
ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' STORED AS TEXTFILE;
LOAD DATA LOCAL INPATH '${hivevar:data}/shipments.tsv' OVERWRITE INTO TABLE shipments_raw;

CREATE TABLE shipments (id BIGINT, customer STRING, placed_at TIMESTAMP, due DATE, arrived DATE, carrier STRING, depot STRING,
  product INT, size STRING, quantity INT, net DECIMAL(14,2), gross DECIMAL(14,2), freight DECIMAL(8,2), weight DOUBLE,
  currency STRING, rate DECIMAL(12,6), phone STRING, campaign STRING, os STRING, street STRING, postcode STRING, gift BOOLEAN,
  stars INT, note STRING)
PARTITIONED BY (dt STRING) STORED AS ORC;
INSERT OVERWRITE TABLE shipments PARTITION (dt)
SELECT id, customer, placed_at, due, to_date(from_unixtime(unix_timestamp(arrived, 'dd/MM/yyyy'))), upper(carrier), depot,
  CAST(regexp_extract(sku, 'SKU-(\\d+)', 1) AS INT), substr(sku, -1), quantity,
  CAST(quantity * price * (1 - discount) AS DECIMAL(14,2)), CAST(quantity * price * (1 - discount) * (1 + tax) AS DECIMAL(14,2)),
  freight, weight, currency, rate, regexp_replace(phone, '[^0-9]', ''), regexp_extract(url, 'src=([a-z0-9]+)', 1),
  regexp_extract(agent, '\\((\\w+)', 1), trim(street), postcode, gift, stars, if(note = '', NULL, note),
  date_format(placed_at, 'yyyy-MM-dd')
FROM shipments_raw;

CREATE TABLE punctuality STORED AS ORC AS
SELECT carrier, depot, weekofyear(due) AS week, count(*) AS shipments, sum(if(arrived > due, 1, 0)) AS late,
  sum(datediff(arrived, to_date(placed_at))) AS days
FROM shipments WHERE arrived IS NOT NULL GROUP BY carrier, depot, weekofyear(due);

CREATE TABLE revenue STORED AS ORC AS
SELECT dt, campaign, os, CAST(sum(gross * rate) AS DECIMAL(18,2)) AS revenue, CAST(avg(net) AS DECIMAL(12,2)) AS basket,
  count(DISTINCT customer) AS customers
FROM shipments GROUP BY dt, campaign, os;

CREATE TABLE careful STORED AS ORC AS
SELECT id, customer, phone, street, postcode, note, last_day(due) AS billed, gross + freight AS total
FROM shipments WHERE note RLIKE 'fragile|call' AND hour(placed_at) BETWEEN 8 AND 17;

SELECT count(*), sum(shipments), sum(late), sum(days) FROM punctuality;
SELECT count(*), sum(revenue), sum(basket), sum(customers) FROM revenue;
SELECT count(*), sum(total), max(phone), min(billed) FROM careful;

-- A zipper table with joins and windows. Needs --hivevar data=DIR (see make-data).
-- Each day's version is a new table, because Spark cannot overwrite a Parquet table that it reads.
CREATE TABLE changes (version BIGINT, account BIGINT, tier STRING, city STRING, day STRING)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' STORED AS TEXTFILE;
CREATE TABLE payments (id BIGINT, account BIGINT, cents BIGINT, paid_at BIGINT, day STRING)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' STORED AS TEXTFILE;
LOAD DATA LOCAL INPATH '${hivevar:data}/changes.csv' OVERWRITE INTO TABLE changes;
LOAD DATA LOCAL INPATH '${hivevar:data}/payments.csv' OVERWRITE INTO TABLE payments;

CREATE TABLE history1 STORED AS PARQUET AS
SELECT account, tier, city, day AS valid_from, '9999-12-31' AS valid_to FROM changes WHERE day = '2022-05-01';

CREATE TABLE history2 STORED AS PARQUET AS
WITH latest AS (
  SELECT account, tier, city
  FROM (SELECT *, row_number() OVER (PARTITION BY account ORDER BY version DESC) AS place FROM changes WHERE day = '2022-05-02') ranked
  WHERE place = 1
), changed AS (
  SELECT l.account, l.tier, l.city
  FROM latest l LEFT JOIN history1 h ON l.account = h.account AND h.valid_to = '9999-12-31'
  WHERE h.account IS NULL OR h.tier <> l.tier OR h.city <> l.city
)
SELECT h.account, h.tier, h.city, h.valid_from,
  if(c.account IS NOT NULL AND h.valid_to = '9999-12-31', CAST(date_sub('2022-05-02', 1) AS STRING), h.valid_to) AS valid_to
FROM history1 h LEFT JOIN changed c ON h.account = c.account
UNION ALL
SELECT account, tier, city, '2022-05-02' AS valid_from, '9999-12-31' AS valid_to FROM changed;

CREATE TABLE history3 STORED AS PARQUET AS
WITH latest AS (
  SELECT account, tier, city
  FROM (SELECT *, row_number() OVER (PARTITION BY account ORDER BY version DESC) AS place FROM changes WHERE day = '2022-05-03') ranked
  WHERE place = 1
), changed AS (
  SELECT l.account, l.tier, l.city
  FROM latest l LEFT JOIN history2 h ON l.account = h.account AND h.valid_to = '9999-12-31'
  WHERE h.account IS NULL OR h.tier <> l.tier OR h.city <> l.city
)
SELECT h.account, h.tier, h.city, h.valid_from,
  if(c.account IS NOT NULL AND h.valid_to = '9999-12-31', CAST(date_sub('2022-05-03', 1) AS STRING), h.valid_to) AS valid_to
FROM history2 h LEFT JOIN changed c ON h.account = c.account
UNION ALL
SELECT account, tier, city, '2022-05-03' AS valid_from, '9999-12-31' AS valid_to FROM changed;

CREATE TABLE attributed STORED AS PARQUET AS
SELECT p.id, p.account, p.cents, p.paid_at, p.day, h.tier, h.city
FROM payments p JOIN history3 h ON p.account = h.account AND p.day BETWEEN h.valid_from AND h.valid_to;

CREATE TABLE balances STORED AS PARQUET AS
SELECT id, account, sum(cents) OVER (PARTITION BY account ORDER BY paid_at, id) AS paid,
  paid_at - lag(paid_at) OVER (PARTITION BY account ORDER BY paid_at, id) AS gap
FROM attributed;

CREATE TABLE top_cities STORED AS PARQUET AS
SELECT * FROM (
  SELECT day, tier, city, cents, rank() OVER (PARTITION BY day, tier ORDER BY cents DESC) AS place
  FROM (SELECT day, tier, city, sum(cents) AS cents FROM attributed GROUP BY day, tier, city) sums) ranked
WHERE place <= 10;

SELECT count(*), count(DISTINCT account), sum(if(valid_to = '9999-12-31', 0, 1)) FROM history3;
SELECT count(*), sum(paid), sum(gap) FROM balances;
SELECT count(*), sum(cents * place) FROM top_cities;

SELECT dt, count(*), sum(amount), sum(length(product)) FROM ${db}.orders GROUP BY dt ORDER BY dt;
SELECT dt, count(*) FROM ${db}.orders_rejects GROUP BY dt ORDER BY dt;
SELECT * FROM ${db}.country_daily ORDER BY dt, country;
SELECT * FROM ${db}.top_products ORDER BY dt, segment, place;
SELECT * FROM ${db}.country_week ORDER BY dt, country;

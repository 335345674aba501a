CREATE DATABASE ${db};
CREATE TABLE ${db}.orders (order_id BIGINT, customer_id BIGINT, product STRING, quantity INT, unit_price DECIMAL(10,2), amount DECIMAL(21,2))
PARTITIONED BY (dt STRING) STORED AS PARQUET;
CREATE TABLE ${db}.orders_rejects (reason STRING, record STRING) PARTITIONED BY (dt STRING) STORED AS PARQUET;
CREATE TABLE ${db}.sales (order_id BIGINT, country STRING, segment STRING, product STRING, quantity INT, amount DECIMAL(21,2))
PARTITIONED BY (dt STRING) STORED AS PARQUET;
CREATE TABLE ${db}.country_daily (country STRING, orders BIGINT, revenue DECIMAL(31,2)) PARTITIONED BY (dt STRING) STORED AS PARQUET;
CREATE TABLE ${db}.top_products (segment STRING, product STRING, revenue DECIMAL(31,2), place INT) PARTITIONED BY (dt STRING) STORED AS PARQUET;
CREATE TABLE ${db}.country_week (country STRING, orders BIGINT, revenue DECIMAL(38,2)) PARTITIONED BY (dt STRING) STORED AS PARQUET;

description: A zipper table, with one row for each version of a customer and the days on which it held.

tasks:
  changes:
    ingest:
      from: dags/data/customers/${dt}.csv
      into: ods.customers
      columns:
        customer_id: bigint
        tier: string
        city: string
    checks:
      - not_null: [customer_id]
      - unique: [customer_id]

  history:
    sql: |
      CREATE DATABASE IF NOT EXISTS dim;
      CREATE TABLE IF NOT EXISTS dim.customer_history (
        customer_id BIGINT, tier STRING, city STRING, valid_from STRING, valid_to STRING
      ) STORED AS PARQUET;

      -- The table as it was before this day, so that running the day again changes nothing.
      WITH earlier AS (
        SELECT customer_id, tier, city, valid_from,
               if(valid_to >= '${dt-1d}', '9999-12-31', valid_to) AS valid_to
        FROM dim.customer_history
        WHERE valid_from < '${dt}'
      ), changed AS (
        SELECT n.customer_id, n.tier, n.city
        FROM ods.customers n
        LEFT JOIN earlier e ON n.customer_id = e.customer_id AND e.valid_to = '9999-12-31'
        WHERE n.dt = '${dt}' AND (e.customer_id IS NULL OR NOT (n.tier <=> e.tier AND n.city <=> e.city))
      )
      INSERT OVERWRITE TABLE dim.customer_history
      SELECT e.customer_id, e.tier, e.city, e.valid_from,
             if(c.customer_id IS NOT NULL AND e.valid_to = '9999-12-31', '${dt-1d}', e.valid_to)
      FROM earlier e LEFT JOIN changed c ON e.customer_id = c.customer_id
      UNION ALL
      SELECT customer_id, tier, city, '${dt}', '9999-12-31' FROM changed;
    checks:
      - {table: dim.customer_history, unique: [customer_id, valid_to]}

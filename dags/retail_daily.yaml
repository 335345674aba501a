# yaml-language-server: $schema=../config/pipeline.schema.json
description: A shop's order lines, cleaned, summed by country and rolled up over seven days.
schedule: "0 2 * * *"       # at 02:00, for the day before
timezone: Europe/London

tasks:
  raw_orders:
    ingest:
      from: dags/data/orders/${dt}.csv
      into: ods.orders
      max_rejects: 10%      # rows that do not fit these types go to ods.orders_rejects
      columns:
        order_id: bigint
        ordered_at: timestamp
        customer_id: bigint
        country: string
        product: string
        quantity: int
        unit_price: decimal(10,2)
    retries: 2
    retry_delay: 5s

  clean_orders:             # runs after raw_orders, because it reads ods.orders
    clean:
      from: ods.orders
      into: dwd.orders
      trim: true
      null_values: [N/A, ""]
      fill:
        country: unknown
      derive:
        country: upper(country)
        amount: quantity * unit_price
      rules:
        has_customer: customer_id IS NOT NULL
        is_sale: quantity > 0 AND unit_price > 0
      dedupe: true
    checks:
      - not_null: [order_id, product]
      - unique: [order_id, product]

  country_daily:
    aggregate:
      from: dwd.orders
      into: dws.country_daily
      by: [country]
      measures:
        orders: count(DISTINCT order_id)
        revenue: sum(amount)
    checks:
      - row_count: {min: 1}

  country_week:
    load:
      into: ads.country_week
      select: |
        SELECT country, sum(orders) AS orders, sum(revenue) AS revenue
        FROM dws.country_daily
        WHERE dt BETWEEN '${dt-6d}' AND '${dt}'
        GROUP BY country
    timeout: 10m

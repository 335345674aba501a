# yaml-language-server: $schema=../config/tests.schema.json
# skep test runs each case in a scratch warehouse. The file is named after its pipeline.
cases:
  cleaning keeps one row for each real sale:
    dt: 2021-02-21
    given:
      ods.orders:
        - {order_id: 1, customer_id: 7, country: " de ", product: Tea, quantity: 2, unit_price: 4.50}
        - {order_id: 1, customer_id: 7, country: DE, product: Tea, quantity: 2, unit_price: 4.50}
        - {order_id: 2, customer_id: 8, country: N/A, product: Mug, quantity: 1, unit_price: 8}
        - {order_id: 3, country: GB, product: Tea, quantity: -1, unit_price: 4.50}
    expect:
      dwd.orders:
        - {order_id: 1, country: DE, amount: 9}
        - {order_id: 2, country: UNKNOWN, amount: 8}
      dwd.orders_rejects:
        - {reason: "has_customer, is_sale"}

  the week is this day and the six before it:
    dt: 2021-02-21
    given:
      dws.country_daily:
        - {dt: 2021-02-14, country: GB, orders: 1, revenue: 100}
        - {dt: 2021-02-15, country: GB, orders: 2, revenue: 20}
        - {dt: 2021-02-21, country: GB, orders: 3, revenue: 3}
    expect:
      ads.country_week:
        - {country: GB, orders: 5, revenue: 23}

description: The work of retail.hql as a pipeline. Needs --param data=DIR.
params: {data: .}

tasks:
  orders:
    ingest:
      from: ${data}/orders.csv
      into: orders
      columns: {order_id: bigint, user_id: bigint, order_number: int, order_dow: string, days_since_prior: double}
  priors:
    ingest:
      from: ${data}/priors.csv
      into: priors
      columns: {order_id: bigint, product_id: int, reordered: int}
  udata:
    ingest:
      from: ${data}/udata.tsv
      header: false
      into: udata
      columns: {user_id: string, item_id: string, rating: int, ts: bigint}
  raw_relations:
    ingest:
      from: ${data}/relations.txt
      format: jsonl
      into: raw_relations
      columns: {rel_id: string, hash: string, value: bigint, tags: string}

  user_basket:
    load:
      into: user_basket
      select: |
        SELECT user_id, sum(pro_cnt) AS products, avg(pro_cnt) AS per_order
        FROM orders od
        JOIN (SELECT order_id, count(DISTINCT product_id) AS pro_cnt FROM priors WHERE dt = '${dt}' GROUP BY order_id) pro
          ON od.order_id = pro.order_id
        WHERE od.dt = '${dt}'
        GROUP BY user_id
  user_dow:
    aggregate:
      from: orders
      into: user_dow
      by: [user_id]
      measures: {dow: count(*)}
      pivot: {column: order_dow, values: [0, 1, 2, 3, 4, 5, 6]}
  ratings:
    load:
      into: ratings
      dynamic: true
      select: |
        SELECT user_id, item_id, rating, from_unixtime(CAST(ts / 1000 AS BIGINT), 'yyyy-MM-dd') AS dt
        FROM udata WHERE dt = '${dt}'
  top_items:
    load:
      into: top_items
      dynamic: true
      select: |
        SELECT item_id, votes, place, dt
        FROM (SELECT dt, item_id, votes, row_number() OVER (PARTITION BY dt ORDER BY votes DESC, item_id) AS place
              FROM (SELECT dt, item_id, count(*) AS votes FROM ratings WHERE rating >= 4 GROUP BY dt, item_id) counted) ranked
        WHERE place <= 100
  relations:
    clean:
      from: raw_relations
      into: relations
      partition_by: [dt, rel_id]
      rules: {has_relation: rel_id IS NOT NULL}
  tag_totals:
    load:
      into: tag_totals
      select: |
        SELECT tag, count(*) AS events, sum(value) AS amount
        FROM relations LATERAL VIEW explode(split(tags, '\\|')) t AS tag
        WHERE dt = '${dt}' GROUP BY tag
  answers:
    sql: |
      SELECT count(*), sum(products) FROM user_basket;
      SELECT sum(dow_0), sum(dow_6) FROM user_dow;
      SELECT count(*), sum(votes * place) FROM top_items;
      SELECT count(*), sum(events), sum(amount) FROM tag_totals;

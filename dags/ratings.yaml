description: Ratings arrive up to days late. Each goes to the partition of the day on which it was given.

tasks:
  arrivals:
    ingest:
      from: dags/data/ratings/${dt}.tsv
      into: ods.ratings
      header: false
      columns:
        user_id: bigint
        item_id: bigint
        rating: int
        rated_at: bigint    # seconds since 1970
    checks:
      - accepted: {column: rating, values: [1, 2, 3, 4, 5]}

  by_day_given:
    load:
      into: dwd.ratings
      dynamic: true                   # the query's dt picks the partition
      merge_key: [user_id, item_id]   # and that partition keeps its other rows
      select: |
        SELECT user_id, item_id, rating, from_unixtime(rated_at, 'yyyy-MM-dd') AS dt
        FROM ods.ratings
        WHERE dt = '${dt}'

  stars:
    aggregate:
      from: ods.ratings
      into: dws.item_stars
      by: [item_id]
      measures:
        votes: count(*)
      pivot: {column: rating, values: [1, 2, 3, 4, 5]}

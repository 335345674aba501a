description: An app's JSON event log, one file an hour. logs_daily and logs_monthly roll it up.
schedule: "@hourly"

tasks:
  events:
    ingest:
      from: dags/data/logs/${dt}.jsonl
      if_missing: empty     # a quiet hour leaves no file
      into: ods.events
      columns:
        at: timestamp
        user_id: bigint
        action: string
        device: struct<os:string,version:string>
        tags: array<string>

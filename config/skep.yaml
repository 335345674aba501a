# Settings for this project. Every key has a working default, and the file may be left out.
# Values may hold ${env:NAME} and ${file:PATH}, which are masked in all output.
# docs/configuration.md describes each key.

# Where the embedded engine keeps its tables.
#warehouse: warehouse

# The catalog and the run ledger: a SQLite file, or a server that several machines share.
#store: .skep/skep.db
#store:
#  url: jdbc:postgresql://db.example.com/skep
#  user: skep
#  password: ${env:SKEP_DB_PASSWORD}

#logs: .skep/logs

# The engine of pipelines that name none, and the Hive release whose answers it gives.
#engine: embedded
#hive_version: 4.0

# Clusters that a pipeline, a task or --engine may name. The type is hive or spark.
#engines:
#  cluster:
#    type: hive
#    url: jdbc:hive2://host:10000/default
#    staging: hdfs://namenode/tmp/skep

# The zone of skep sql, and of pipelines that name none.
#timezone: UTC

# Parameters and Hive settings for all pipelines.
#params:
#  region: eu
#set:
#  hive.exec.max.dynamic.partitions: 5000

# Databases and file servers that tasks name with `connection`.
#connections:
#  shop:
#    url: jdbc:mysql://db.example.com/shop
#    user: reader
#    password: ${file:secrets/shop}

# How many tasks may run at once. A task is in `default` unless it names its `pool`.
#pools:
#  default: 4
#  shop_db: 1
#memory_budget: 8GB

#retention:
#  versions: 7d   # replaced and dropped data stays restorable
#  logs: 30d
#  runs: 400d

# How soon others take over from a process that has gone silent.
#lease: 30s

# How long a stopping server lets running tasks finish.
#drain_timeout: 1m

# The dashboard, the REST API and /metrics.
#server: {host: 127.0.0.1, port: 8080}

# Who is told of failures, timeouts, missed deadlines and recoveries.
#alerts:
#  channels:
#    chat: {type: slack, url: "${env:SLACK_WEBHOOK}"}

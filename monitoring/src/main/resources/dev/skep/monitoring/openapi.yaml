openapi: 3.1.0
info:
  title: Skep
  version: "1"
  description: The REST API of skep serve. A list comes in pages; pass a page's next as the cursor of the following one.
servers:
  - url: /api/v1
security:
  - token: []

paths:
  /overview:
    get:
      operationId: getOverview
      summary: What is running, failed, late, stale or broken, and what fires next
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/Overview"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /events:
    get:
      operationId: listEvents
      summary: Failures, timeouts, missed deadlines and recoveries, newest first
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/EventPage"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /pipelines:
    get:
      operationId: listPipelines
      summary: The pipelines in dags/, by name
      parameters:
        - $ref: "#/components/parameters/search"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/PipelinePage"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /pipelines/{pipeline}:
    get:
      operationId: getPipeline
      summary: A pipeline and its definition
      parameters:
        - $ref: "#/components/parameters/pipeline"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/PipelineDetail"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /pipelines/{pipeline}/file:
    get:
      operationId: getFile
      summary: Its file as it is now, even if it has a mistake
      parameters:
        - $ref: "#/components/parameters/pipeline"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/PipelineFile"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /pipelines/{pipeline}/graph:
    get:
      operationId: getGraph
      summary: Its task graph
      parameters:
        - $ref: "#/components/parameters/pipeline"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/Drawing"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /pipelines/{pipeline}/grid:
    get:
      operationId: listPeriods
      summary: The state of each task in each period, newest first
      parameters:
        - $ref: "#/components/parameters/pipeline"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/GridColumnPage"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /pipelines/{pipeline}/tasks/{task}/attempts:
    get:
      operationId: listAttempts
      summary: A task's attempts with their figures, newest first
      parameters:
        - $ref: "#/components/parameters/pipeline"
        - $ref: "#/components/parameters/task"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/AttemptPage"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /pipelines/{pipeline}/runs:
    post:
      operationId: startRun
      summary: Run one period
      parameters:
        - $ref: "#/components/parameters/pipeline"
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/RunCall"}}}
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/Runs"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /pipelines/{pipeline}/backfill:
    post:
      operationId: backfill
      summary: Run a range of periods, both ends included
      parameters:
        - $ref: "#/components/parameters/pipeline"
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/BackfillCall"}}}
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/Backfilled"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /pipelines/{pipeline}/refresh:
    post:
      operationId: refresh
      summary: Rerun what is stale
      parameters:
        - $ref: "#/components/parameters/pipeline"
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/RefreshCall"}}}
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/Refreshed"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /pipelines/{pipeline}/skip:
    post:
      operationId: skip
      summary: Say that periods will never have data, and carry on what they held up; or take that back
      parameters:
        - $ref: "#/components/parameters/pipeline"
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/SkipCall"}}}
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/Skipped"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /pipelines/{pipeline}/cancel:
    post:
      operationId: cancelPipeline
      summary: Ask all its queued and running runs to stop
      parameters:
        - $ref: "#/components/parameters/pipeline"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/Cancelled"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /pipelines/{pipeline}/pause:
    post:
      operationId: pause
      summary: Hold its schedule
      parameters:
        - $ref: "#/components/parameters/pipeline"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/Paused"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /pipelines/{pipeline}/resume:
    post:
      operationId: resume
      summary: Release its schedule
      parameters:
        - $ref: "#/components/parameters/pipeline"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/Paused"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /runs:
    get:
      operationId: listRuns
      summary: Runs, newest first
      parameters:
        - $ref: "#/components/parameters/ofPipeline"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/RunPage"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /runs/{id}:
    get:
      operationId: getRun
      summary: A run with its tasks and attempts
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/RunDetail"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /runs/{id}/advice:
    get:
      operationId: getAdvice
      summary: What skep doctor says of it
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /runs/{id}/retry:
    post:
      operationId: retryRun
      summary: Run its period again from the failure
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/Runs"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /runs/{id}/cancel:
    post:
      operationId: cancelRun
      summary: Ask it to stop
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/Runs"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /runs/{id}/dismiss:
    post:
      operationId: dismissRun
      summary: Take a failed run with parameters or an engine off the overview
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/Runs"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /runs/{id}/restore:
    post:
      operationId: restoreRun
      summary: Put back all that it replaced
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/RunRestoreCall"}}}
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/Restored"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /attempts/{id}:
    get:
      operationId: getAttempt
      summary: What an attempt ran, checked, read and wrote
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/AttemptDetail"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /attempts/{id}/log:
    get:
      operationId: getLog
      summary: Up to 256 KB of its log
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/Log"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /attempts/{id}/rejects:
    get:
      operationId: listRejects
      summary: Its first 10,000 rejected rows
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/RejectPage"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /engines:
    get:
      operationId: listEngines
      summary: The engines, the default one first
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/EnginePage"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /tables:
    get:
      operationId: listTables
      summary: Tables and views, by name
      parameters:
        - $ref: "#/components/parameters/engine"
        - $ref: "#/components/parameters/search"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/TablePage"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /tables/{table}:
    get:
      operationId: getTable
      summary: Its schema
      parameters:
        - $ref: "#/components/parameters/table"
        - $ref: "#/components/parameters/engine"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/TableDetail"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /tables/{table}/partitions:
    get:
      operationId: listPartitions
      summary: Its partitions with sizes and file counts, the last first
      parameters:
        - $ref: "#/components/parameters/table"
        - $ref: "#/components/parameters/engine"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/PartitionPage"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /tables/{table}/rows:
    get:
      operationId: getRows
      summary: Sample rows
      parameters:
        - $ref: "#/components/parameters/table"
        - $ref: "#/components/parameters/engine"
        - $ref: "#/components/parameters/partition"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/Rows"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /tables/{table}/lineage:
    get:
      operationId: getLineage
      summary: What feeds it and what it feeds, up to 100 steps each way
      parameters:
        - $ref: "#/components/parameters/table"
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/Lineage"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /tables/{table}/restore:
    post:
      operationId: restoreTable
      summary: Put back what its last write replaced
      parameters:
        - $ref: "#/components/parameters/table"
        - $ref: "#/components/parameters/engine"
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/TableRestoreCall"}}}
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {$ref: "#/components/schemas/Restored"}}}
        default: {$ref: "#/components/responses/Refusal"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}

  parameters:
    pipeline: {name: pipeline, in: path, required: true, schema: {type: string}}
    task: {name: task, in: path, required: true, schema: {type: string}}
    table: {name: table, in: path, required: true, description: DATABASE.TABLE, schema: {type: string}}
    id: {name: id, in: path, required: true, schema: {type: integer}}
    cursor: {name: cursor, in: query, description: The next of the page before, schema: {type: string}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500}}
    search: {name: search, in: query, description: Only names that hold this text, schema: {type: string}}
    ofPipeline: {name: pipeline, in: query, description: Only this pipeline's, schema: {type: string}}
    engine: {name: engine, in: query, description: Without it the default engine, schema: {type: string}}
    partition: {name: partition, in: query, description: As the partition list gives it. Without it the last one, schema: {type: string}}
    offset: {name: offset, in: query, description: In bytes. Without it the end of the log, schema: {type: integer}}

  responses:
    Refusal:
      description: >
        400 the call or a definition is wrong; 401 no token; 403 a foreign origin or host; 404 no such thing;
        409 not possible now; 410 the rejects are gone; 413 the body is over 256 KB;
        503 the store, an engine or the server is not available.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}

  schemas:
    State:
      enum: [queued, waiting, running, retrying, succeeded, failed, upstream_failed, cancelled, interrupted, conflict, skipped, partial, undone]
    Error:
      type: object
      required: [error]
      properties:
        error: {type: string}
    Run:
      type: object
      description: params and engine are those that the caller gave.
      required: [id, pipeline, dt, state, origin, params, engine, cancel_requested, scheduled_at, created_at, started_at, finished_at]
      properties:
        id: {type: integer}
        pipeline: {type: string}
        dt: {type: string}
        state: {$ref: "#/components/schemas/State"}
        origin: {enum: [schedule, manual, backfill, refresh, replay, resume]}
        params: {type: object, additionalProperties: {type: string}}
        engine: {type: [string, "null"]}
        cancel_requested: {type: boolean}
        scheduled_at: {type: [string, "null"], format: date-time}
        created_at: {type: string, format: date-time}
        started_at: {type: [string, "null"], format: date-time}
        finished_at: {type: [string, "null"], format: date-time}
    TaskRun:
      type: object
      description: note says what it waits for, or why it did not succeed.
      required: [run_id, task, state, attempts, failures, attempt_id, note]
      properties:
        run_id: {type: integer}
        task: {type: string}
        state: {$ref: "#/components/schemas/State"}
        attempts: {type: integer}
        failures: {type: integer}
        attempt_id: {type: [integer, "null"]}
        note: {type: string}
    Attempt:
      type: object
      required: [id, run_id, dt, task, type, number, engine, state, failure, message, started_at, finished_at, percent_done, figures]
      properties:
        id: {type: integer}
        run_id: {type: integer}
        dt: {type: string}
        task: {type: string}
        type: {type: string}
        number: {type: integer}
        engine: {type: string}
        state: {$ref: "#/components/schemas/State"}
        failure: {type: [string, "null"]}
        message: {type: string}
        started_at: {type: string, format: date-time}
        finished_at: {type: [string, "null"], format: date-time}
        percent_done: {type: [integer, "null"]}
        figures: {$ref: "#/components/schemas/Figures"}
    Figures:
      type: object
      description: One that was not measured is absent.
      properties:
        rows_read: {type: integer}
        rows_written: {type: integer}
        rows_rejected: {type: integer}
        rows_duplicate: {type: integer}
        rows_skipped: {type: integer}
        bytes_read: {type: integer}
        bytes_written: {type: integer}
        files_read: {type: integer}
        files_written: {type: integer}
        spilled_bytes: {type: integer}
        check_failures: {type: integer}
        duration_millis: {type: integer}
        queue_millis: {type: integer}
        peak_memory_bytes: {type: integer}
        reducers: {type: integer}
        skew_percent: {type: integer}
        timeout_millis: {type: integer}
        memory_limit_bytes: {type: integer}
    Period:
      type: object
      description: run_id is 0 for a period that was skipped before it had a run.
      required: [pipeline, dt, state, run_id, late]
      properties:
        pipeline: {type: string}
        dt: {type: string}
        state: {$ref: "#/components/schemas/State"}
        run_id: {type: integer}
        late: {type: boolean}
    Fire:
      type: object
      required: [pipeline, time, dt]
      properties:
        pipeline: {type: string}
        time: {type: string, format: date-time}
        dt: {type: string}
    Stale:
      type: object
      description: withheld says why refresh does not rerun it.
      required: [pipeline, dt, task, reason, withheld]
      properties:
        pipeline: {type: string}
        dt: {type: string}
        task: {type: string}
        reason: {type: string}
        withheld: {type: [string, "null"]}
    Active:
      type: object
      required: [run, tasks]
      properties:
        run: {$ref: "#/components/schemas/Run"}
        tasks: {type: array, items: {$ref: "#/components/schemas/TaskRun"}}
    Failed:
      type: object
      description: params and engine are those of the run that failed. retry is a run of the same that has yet to end. held_by is the period to mend or skip first.
      required: [period, params, engine, cause, held_by, retry]
      properties:
        held_by: {anyOf: [{$ref: "#/components/schemas/Period"}, {type: "null"}]}
        period: {$ref: "#/components/schemas/Period"}
        params: {type: object, additionalProperties: {type: string}}
        engine: {type: [string, "null"]}
        retry: {anyOf: [{$ref: "#/components/schemas/Run"}, {type: "null"}]}
        cause: {anyOf: [{$ref: "#/components/schemas/TaskRun"}, {type: "null"}]}
    Broken:
      type: object
      required: [pipeline, error]
      properties:
        pipeline: {type: string}
        error: {type: string}
    ActiveSample:
      type: object
      required: [total, items]
      properties:
        total: {type: integer}
        items: {type: array, items: {$ref: "#/components/schemas/Active"}}
    FailedSample:
      type: object
      required: [total, items]
      properties:
        total: {type: integer}
        items: {type: array, items: {$ref: "#/components/schemas/Failed"}}
    PeriodSample:
      type: object
      required: [total, items]
      properties:
        total: {type: integer}
        items: {type: array, items: {$ref: "#/components/schemas/Period"}}
    StaleSample:
      type: object
      required: [total, items]
      properties:
        total: {type: integer}
        items: {type: array, items: {$ref: "#/components/schemas/Stale"}}
    BrokenSample:
      type: object
      required: [total, items]
      properties:
        total: {type: integer}
        items: {type: array, items: {$ref: "#/components/schemas/Broken"}}
    FireSample:
      type: object
      required: [total, items]
      properties:
        total: {type: integer}
        items: {type: array, items: {$ref: "#/components/schemas/Fire"}}
    Overview:
      type: object
      description: stale covers each pipeline's latest 31 periods. It is found in the background, and is null until then.
      required: [project, now, active, failed, late, stale, broken, upcoming]
      properties:
        project: {type: string}
        now: {type: string, format: date-time}
        active: {$ref: "#/components/schemas/ActiveSample"}
        failed: {$ref: "#/components/schemas/FailedSample"}
        late: {$ref: "#/components/schemas/PeriodSample"}
        stale: {anyOf: [{$ref: "#/components/schemas/StaleSample"}, {type: "null"}]}
        broken: {$ref: "#/components/schemas/BrokenSample"}
        upcoming: {$ref: "#/components/schemas/FireSample"}
    Event:
      type: object
      required: [id, kind, pipeline, dt, run_id, task, time, message]
      properties:
        id: {type: integer}
        kind: {enum: [failure, timeout, deadline, recovery]}
        pipeline: {type: string}
        dt: {type: string}
        run_id: {type: integer}
        task: {type: [string, "null"]}
        time: {type: string, format: date-time}
        message: {type: string}
    Pipeline:
      type: object
      required: [name, description, schedule, timezone, paused, next, error, active_runs, recent]
      properties:
        name: {type: string}
        description: {type: [string, "null"]}
        schedule: {type: [string, "null"]}
        timezone: {type: [string, "null"]}
        paused: {type: boolean}
        next: {anyOf: [{$ref: "#/components/schemas/Fire"}, {type: "null"}]}
        error: {type: [string, "null"]}
        active_runs: {type: integer}
        recent: {type: array, items: {$ref: "#/components/schemas/Period"}}
    Task:
      type: object
      required: [name, type]
      properties:
        name: {type: string}
        type: {type: string}
    Definition:
      type: object
      required: [latest_dt, params, tasks, file, source]
      properties:
        latest_dt: {type: string}
        params: {type: object, additionalProperties: {type: string}}
        tasks: {type: array, items: {$ref: "#/components/schemas/Task"}}
        file: {type: string}
        source: {type: string}
    PipelineDetail:
      type: object
      description: definition is null if its file is broken or gone.
      required: [summary, definition]
      properties:
        summary: {$ref: "#/components/schemas/Pipeline"}
        definition: {anyOf: [{$ref: "#/components/schemas/Definition"}, {type: "null"}]}
    PipelineFile:
      type: object
      description: error_line is null unless the mistake stands in this file.
      required: [file, text, error, error_line]
      properties:
        file: {type: string}
        text: {type: string}
        error: {type: [string, "null"]}
        error_line: {type: [integer, "null"]}
    Node:
      type: object
      required: [id, x, "y", width, height]
      properties:
        id: {type: string}
        x: {type: number}
        "y": {type: number}
        width: {type: number}
        height: {type: number}
    Point:
      type: object
      required: [x, "y"]
      properties:
        x: {type: number}
        "y": {type: number}
    Edge:
      type: object
      required: [from, to, points]
      properties:
        from: {type: string}
        to: {type: string}
        points: {type: array, items: {$ref: "#/components/schemas/Point"}}
    Drawing:
      type: object
      description: A graph laid out in pixels.
      required: [width, height, nodes, edges]
      properties:
        width: {type: number}
        height: {type: number}
        nodes: {type: array, items: {$ref: "#/components/schemas/Node"}}
        edges: {type: array, items: {$ref: "#/components/schemas/Edge"}}
    GridColumn:
      type: object
      required: [period, run, tasks, stale]
      properties:
        period: {$ref: "#/components/schemas/Period"}
        run: {anyOf: [{$ref: "#/components/schemas/Run"}, {type: "null"}]}
        tasks: {type: array, items: {$ref: "#/components/schemas/TaskRun"}}
        stale: {type: array, items: {$ref: "#/components/schemas/Stale"}}
    RunDetail:
      type: object
      description: >
        period is null for a run with params or an engine. held_by is the period to mend or skip first. later is the newest
        later run of the same period, params and engine. restores are those that have undone its tasks, and can be undone.
      required: [run, now, tasks, attempts, period, held_by, later, restores]
      properties:
        period: {anyOf: [{$ref: "#/components/schemas/Period"}, {type: "null"}]}
        held_by: {anyOf: [{$ref: "#/components/schemas/Period"}, {type: "null"}]}
        restores: {type: array, items: {type: string}}
        later: {anyOf: [{$ref: "#/components/schemas/Run"}, {type: "null"}]}
        run: {$ref: "#/components/schemas/Run"}
        now: {type: string, format: date-time}
        tasks: {type: array, items: {$ref: "#/components/schemas/TaskRun"}}
        attempts: {type: array, items: {$ref: "#/components/schemas/Attempt"}}
    Advice:
      type: object
      required: [task, rule, finding, remedy]
      properties:
        task: {type: string}
        rule: {type: string}
        finding: {type: string}
        remedy: {type: string}
    Report:
      type: object
      required: [run_id, pipeline, dt, advice, unexamined]
      properties:
        run_id: {type: integer}
        pipeline: {type: string}
        dt: {type: string}
        advice: {type: array, items: {$ref: "#/components/schemas/Advice"}}
        unexamined: {type: array, items: {type: string}}
    Check:
      type: object
      required: [check, outcome, detail]
      properties:
        check: {type: string}
        outcome: {enum: [passed, warned, failed]}
        detail: {type: string}
    File:
      type: object
      required: [location, bytes]
      properties:
        location: {type: string}
        bytes: {type: integer}
    Read:
      type: object
      required: [table, predicate, partitions]
      properties:
        table: {type: string}
        predicate: {type: [string, "null"]}
        partitions: {type: integer}
    Write:
      type: object
      required: [table, partition, rows, bytes, files]
      properties:
        table: {type: string}
        partition: {type: string}
        rows: {type: [integer, "null"]}
        bytes: {type: integer}
        files: {type: integer}
    FileSample:
      type: object
      required: [total, items]
      properties:
        total: {type: integer}
        items: {type: array, items: {$ref: "#/components/schemas/File"}}
    ReadSample:
      type: object
      required: [total, items]
      properties:
        total: {type: integer}
        items: {type: array, items: {$ref: "#/components/schemas/Read"}}
    WriteSample:
      type: object
      required: [total, items]
      properties:
        total: {type: integer}
        items: {type: array, items: {$ref: "#/components/schemas/Write"}}
    AttemptDetail:
      type: object
      description: The writes were published if the attempt succeeded. may_have_published says that one that did not may have published a part.
      required: [attempt, may_have_published, statements, checks, files, reads, writes]
      properties:
        attempt: {$ref: "#/components/schemas/Attempt"}
        may_have_published: {type: boolean}
        statements: {type: array, items: {type: string}}
        checks: {type: array, items: {$ref: "#/components/schemas/Check"}}
        files: {$ref: "#/components/schemas/FileSample"}
        reads: {$ref: "#/components/schemas/ReadSample"}
        writes: {$ref: "#/components/schemas/WriteSample"}
    Log:
      type: object
      description: The bytes from offset to end of a log of size bytes. Ask again with offset=end to follow it.
      required: [text, offset, end, size, expired]
      properties:
        text: {type: string}
        offset: {type: integer}
        end: {type: integer}
        size: {type: integer}
        expired: {type: boolean}
    Reject:
      type: object
      required: [source, line, reason, record]
      properties:
        source: {type: [string, "null"]}
        line: {type: [integer, "null"]}
        reason: {type: [string, "null"]}
        record: {type: [string, "null"]}
    EnginePage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {type: string}}
        next: {type: [string, "null"]}
    Table:
      type: object
      required: [name, columns, partitioned_by, refusal]
      properties:
        name: {type: string}
        columns: {type: integer}
        partitioned_by: {type: array, items: {type: string}}
        refusal: {type: [string, "null"], description: Why the engine cannot read it. It then shows no columns.}
    Column:
      type: object
      required: [name, type]
      properties:
        name: {type: string}
        type: {type: string}
    TableDetail:
      type: object
      required: [name, columns, partition_columns, restorable]
      properties:
        name: {type: string}
        columns: {type: array, items: {$ref: "#/components/schemas/Column"}}
        partition_columns: {type: array, items: {$ref: "#/components/schemas/Column"}}
        restorable: {type: boolean}
    Partition:
      type: object
      required: [partition, values, bytes, files, written_by]
      properties:
        partition: {type: string}
        values: {type: object, additionalProperties: {type: string}}
        bytes: {type: [integer, "null"]}
        files: {type: [integer, "null"]}
        written_by: {type: [string, "null"]}
    Rows:
      type: object
      description: Each value is Hive's text for it, cut at 2,000 characters.
      required: [columns, partition, rows]
      properties:
        columns: {type: array, items: {type: string}}
        partition: {type: string}
        rows: {type: array, items: {type: array, items: {type: [string, "null"]}}}
    Step:
      type: object
      required: [from, to, task]
      properties:
        from: {type: string}
        to: {type: string}
        task: {type: string}
    Lineage:
      type: object
      required: [drawing, tables, columns]
      properties:
        drawing: {$ref: "#/components/schemas/Drawing"}
        tables: {type: array, items: {$ref: "#/components/schemas/Step"}}
        columns: {type: array, items: {$ref: "#/components/schemas/Step"}}
    RunCall:
      type: object
      description: The options of skep run.
      properties:
        dt: {type: [string, "null"]}
        tasks: {type: array, items: {type: string}}
        params: {type: object, additionalProperties: {type: string}}
        engine: {type: [string, "null"]}
        resume: {type: boolean}
        force: {type: boolean}
    BackfillCall:
      type: object
      required: [from, to]
      properties:
        from: {type: string}
        to: {type: string}
        force: {type: boolean}
        dry_run: {type: boolean}
    SkipCall:
      type: object
      description: Either dt, or from and to.
      properties:
        dt: {type: string}
        from: {type: string}
        to: {type: string}
        undo: {type: boolean}
    RefreshCall:
      type: object
      description: accept keeps the results that cannot be rerun, and stops listing them.
      properties:
        accept: {type: boolean}
        dry_run: {type: boolean}
    RunRestoreCall:
      type: object
      description: undo takes back the latest restore that undid the run.
      properties:
        undo: {type: boolean}
        force: {type: boolean}
    TableRestoreCall:
      type: object
      description: dt is a period's value, or a partition as the partition list gives it.
      properties:
        dt: {type: [string, "null"]}
    Runs:
      type: object
      description: Empty if there was nothing to do. The period's own run comes first, then those of the periods that depend on it.
      required: [runs]
      properties:
        runs: {type: array, items: {$ref: "#/components/schemas/Run"}}
    Backfilled:
      type: object
      description: periods counts those of the range that need a run. A dry run starts none.
      required: [periods, runs]
      properties:
        periods: {type: integer}
        runs: {type: array, items: {$ref: "#/components/schemas/Run"}}
    SkipOutcome:
      type: object
      required: [dt, state, changed]
      properties:
        dt: {type: string}
        state: {$ref: "#/components/schemas/State"}
        changed: {type: boolean}
    Skipped:
      type: object
      description: runs carry on the periods that were held up.
      required: [periods, runs]
      properties:
        periods: {type: array, items: {$ref: "#/components/schemas/SkipOutcome"}}
        runs: {type: array, items: {$ref: "#/components/schemas/Run"}}
    Cancelled:
      type: object
      required: [cancelled]
      properties:
        cancelled: {type: integer}
    Refreshed:
      type: object
      required: [stale, runs]
      properties:
        stale: {type: array, items: {$ref: "#/components/schemas/Stale"}}
        runs: {type: array, items: {$ref: "#/components/schemas/Run"}}
    Paused:
      type: object
      required: [paused]
      properties:
        paused: {type: boolean}
    Change:
      type: object
      required: [table, partition, removed]
      properties:
        table: {type: string}
        partition: {type: string}
        removed: {type: boolean}
    Restored:
      type: object
      description: skep restore --run ID undoes it.
      required: [id, changes, messages]
      properties:
        id: {type: string}
        changes: {type: array, items: {$ref: "#/components/schemas/Change"}}
        messages: {type: array, items: {type: string}}
    EventPage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Event"}}
        next: {type: [string, "null"]}
    PipelinePage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Pipeline"}}
        next: {type: [string, "null"]}
    GridColumnPage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/GridColumn"}}
        next: {type: [string, "null"]}
    AttemptPage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Attempt"}}
        next: {type: [string, "null"]}
    RunPage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Run"}}
        next: {type: [string, "null"]}
    RejectPage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Reject"}}
        next: {type: [string, "null"]}
    TablePage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Table"}}
        next: {type: [string, "null"]}
    PartitionPage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Partition"}}
        next: {type: [string, "null"]}

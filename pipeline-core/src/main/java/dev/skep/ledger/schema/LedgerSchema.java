package dev.skep.ledger.schema;

import dev.skep.store.Migration;
import java.util.List;
import java.util.function.UnaryOperator;

/** The ledger's tables. Instants are milliseconds since 1970, and periods are their ISO keys. */
public final class LedgerSchema {
  private static final String FIGURES =
      """
      rows_read BIGINT, rows_written BIGINT, rows_rejected BIGINT, rows_duplicate BIGINT,
      rows_skipped BIGINT, bytes_read BIGINT, bytes_written BIGINT, files_read BIGINT,
      files_written BIGINT, spilled_bytes BIGINT, check_failures BIGINT, duration_millis BIGINT,
      queue_millis BIGINT""";

  private static final String TASK_PERIOD =
      """
      pipeline {key} NOT NULL, period_key {key} NOT NULL, task {key} NOT NULL, dt {key} NOT NULL,
      period_start BIGINT NOT NULL, period_end BIGINT NOT NULL,
      """;

  private static final Migration RUNS =
      Migration.of(
          """
              CREATE TABLE ledger_process (
                id {serial}, machine {key} NOT NULL, pid BIGINT NOT NULL,
                started_at BIGINT NOT NULL, lease_until BIGINT NOT NULL, serves BIGINT NOT NULL)""",
          """
              CREATE TABLE ledger_source (
                hash {key} PRIMARY KEY, pipeline {key} NOT NULL, file {text} NOT NULL,
                content {text} NOT NULL)""",
          """
              CREATE TABLE ledger_pipeline (
                pipeline {key} PRIMARY KEY, paused BIGINT NOT NULL, failing BIGINT NOT NULL,
                scheduled_until BIGINT, scheduled_since {key})""",
          """
              CREATE TABLE ledger_period (
                pipeline {key} NOT NULL, period_key {key} NOT NULL, dt {key} NOT NULL,
                state {key} NOT NULL, run_id BIGINT, completed_at BIGINT, scheduled BIGINT NOT NULL,
                deadline_at BIGINT, late BIGINT NOT NULL, PRIMARY KEY (pipeline, period_key))""",
          "CREATE INDEX ledger_period_deadline ON ledger_period (deadline_at)",
          "CREATE INDEX ledger_period_state ON ledger_period (state, run_id)",
          "CREATE INDEX ledger_period_late ON ledger_period (late, run_id)",
          """
              CREATE TABLE ledger_run (
                id {serial}, pipeline {key} NOT NULL, period_key {key} NOT NULL, dt {key} NOT NULL,
                period_start BIGINT NOT NULL, period_end BIGINT NOT NULL, origin {key} NOT NULL,
                variant {text} NOT NULL, forced BIGINT NOT NULL, unless_done BIGINT NOT NULL,
                source {key} NOT NULL, task_count BIGINT NOT NULL, state {key} NOT NULL,
                owner BIGINT, adoptable BIGINT NOT NULL, cancel_requested BIGINT NOT NULL,
                has_logs BIGINT NOT NULL, scheduled_at BIGINT, created_at BIGINT NOT NULL,
                started_at BIGINT, finished_at BIGINT)""",
          "CREATE INDEX ledger_run_period ON ledger_run (pipeline, period_key, id)",
          "CREATE INDEX ledger_run_pipeline ON ledger_run (pipeline, id)",
          "CREATE INDEX ledger_run_active ON ledger_run (finished_at, owner, cancel_requested)",
          "CREATE INDEX ledger_run_logs ON ledger_run (has_logs, finished_at)",
          "CREATE INDEX ledger_run_source ON ledger_run (source)",
          """
              CREATE TABLE ledger_task (
                run_id BIGINT NOT NULL, task {key} NOT NULL, ordinal BIGINT NOT NULL,
                state {key} NOT NULL, attempts BIGINT NOT NULL, failures BIGINT NOT NULL,
                attempt_id BIGINT, note {text} NOT NULL, access {text} NOT NULL,
                PRIMARY KEY (run_id, task))""",
          """
              CREATE TABLE ledger_attempt (
                id {serial}, run_id BIGINT NOT NULL, pipeline {key} NOT NULL, dt {key} NOT NULL,
                task {key} NOT NULL, task_type {key} NOT NULL, attempt_number BIGINT NOT NULL,
                engine {key} NOT NULL, running_in {key}, definition {key} NOT NULL,
                state {key} NOT NULL, failure {key}, started_at BIGINT NOT NULL, finished_at BIGINT,
                percent_done BIGINT, peak_memory_bytes BIGINT, reducers BIGINT, skew_percent BIGINT,
                timeout_millis BIGINT, memory_limit_bytes BIGINT,
              """
              + FIGURES
              + ", message {text} NOT NULL, detail {text} NOT NULL)",
          "CREATE INDEX ledger_attempt_run ON ledger_attempt (run_id)",
          "CREATE INDEX ledger_attempt_task ON ledger_attempt (pipeline, task, id)",
          "CREATE INDEX ledger_attempt_pool ON ledger_attempt (running_in)",
          """
              CREATE TABLE ledger_total (
                pipeline {key} NOT NULL, task {key} NOT NULL, engine {key} NOT NULL,
                attempts BIGINT, succeeded BIGINT, failed BIGINT, retries BIGINT, timeouts BIGINT,
                stalls BIGINT, last_attempt_id BIGINT, last_success_at BIGINT,
              """
              + FIGURES
              + ", PRIMARY KEY (pipeline, task, engine))",
          """
              CREATE TABLE ledger_whole_table (
                pipeline {key} NOT NULL, task {key} NOT NULL, table_hash {key} NOT NULL,
                period_start BIGINT NOT NULL, dt {key} NOT NULL,
                PRIMARY KEY (pipeline, task, table_hash))""",
          """
              CREATE TABLE ledger_event (
                id {serial}, kind {key} NOT NULL, pipeline {key} NOT NULL, dt {key} NOT NULL,
                run_id BIGINT NOT NULL, task {key}, happened_at BIGINT NOT NULL,
                message {text} NOT NULL)""",
          "CREATE INDEX ledger_event_time ON ledger_event (happened_at)");

  private static final Migration RESULTS =
      Migration.of(
          "CREATE TABLE ledger_result ("
              + TASK_PERIOD
              + """
                run_id BIGINT NOT NULL, attempt_id BIGINT NOT NULL, definition {key} NOT NULL,
                last_write_seen BIGINT NOT NULL, inputs {text} NOT NULL, restore_id {key} NOT NULL,
                undone {text} NOT NULL, accepted {key} NOT NULL,
                PRIMARY KEY (pipeline, period_key, task))""",
          "CREATE TABLE ledger_write (id {serial}, "
              + TASK_PERIOD
              + """
                variant {key} NOT NULL, attempt_id BIGINT NOT NULL, definition {key} NOT NULL,
                target {key} NOT NULL, name {text} NOT NULL, partition_hash {key} NOT NULL,
                partition_path {text} NOT NULL, kind {key} NOT NULL, version_before {key} NOT NULL,
                was_empty BIGINT NOT NULL, version_after {key} NOT NULL, row_count BIGINT,
                files {text} NOT NULL, standing BIGINT NOT NULL)""",
          "CREATE INDEX ledger_write_task ON ledger_write (pipeline, period_key, task)",
          "CREATE INDEX ledger_write_period ON ledger_write (target, period_end)",
          "CREATE INDEX ledger_write_version ON ledger_write (target, partition_hash, version_after)",
          "CREATE TABLE ledger_gap ("
              + TASK_PERIOD
              + """
                table_hash {key} NOT NULL, state {key} NOT NULL, access {text} NOT NULL,
                held_pipeline {key}, held_period {key}, held_task {key},
                PRIMARY KEY (pipeline, period_key, task, table_hash))""",
          "CREATE INDEX ledger_gap_table ON ledger_gap (table_hash, period_end)",
          "CREATE INDEX ledger_gap_held ON ledger_gap (held_pipeline, held_period)",
          "ALTER TABLE ledger_period ADD COLUMN state_before_skip {key}",
          "ALTER TABLE ledger_run ADD COLUMN dismissed BIGINT NOT NULL DEFAULT 0");

  /** The pipeline files that are already stored become bundles of one file. */
  private static final Migration BUNDLES =
      Migration.of(
          """
              CREATE TABLE ledger_bundle (
                id {key} NOT NULL, name_hash {key} NOT NULL, source {key} NOT NULL,
                PRIMARY KEY (id, name_hash))""",
          "CREATE INDEX ledger_bundle_source ON ledger_bundle (source)",
          "DELETE FROM ledger_bundle",
          "INSERT INTO ledger_bundle SELECT hash, '', hash FROM ledger_source");

  private static final Migration CHECKPOINTS =
      Migration.of(
          """
              CREATE TABLE ledger_checkpoint (
                attempt_id BIGINT PRIMARY KEY, pipeline {key} NOT NULL, period_key {key} NOT NULL,
                task {key} NOT NULL, variant {key} NOT NULL, content {text} NOT NULL)""",
          "CREATE INDEX ledger_checkpoint_task ON ledger_checkpoint (pipeline, task, period_key)",
          """
              CREATE TABLE ledger_checkpoint_write (
                attempt_id BIGINT NOT NULL, write_id BIGINT NOT NULL,
                PRIMARY KEY (attempt_id, write_id))""");

  /** Notes which results are from before dependencies were recorded. */
  private static final Migration UPGRADE =
      Migration.of(
          "CREATE TABLE ledger_upgrade (last_attempt_id BIGINT PRIMARY KEY)",
          "DELETE FROM ledger_upgrade",
          "INSERT INTO ledger_upgrade SELECT coalesce(max(attempt_id), 0) FROM ledger_result");

  private LedgerSchema() {}

  /** Every migration, oldest first. {@code clusterOf} is {@link Project#clusterOf}. */
  public static List<Migration> migrations(UnaryOperator<String> clusterOf) {
    return List.of(
        RUNS,
        RESULTS.then(store -> new ResultsMigration(store, clusterOf).run()),
        Migration.of("DROP TABLE IF EXISTS ledger_whole_table"),
        Migration.of().then(LedgerJsonMigration::run),
        BUNDLES,
        CHECKPOINTS,
        UPGRADE);
  }
}

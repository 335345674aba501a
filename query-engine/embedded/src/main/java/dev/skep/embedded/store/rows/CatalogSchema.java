package dev.skep.embedded.store.rows;

import dev.skep.store.Migration;
import dev.skep.store.Store;
import java.util.List;

/**
 * The catalog's tables. Rows are {@link Versioned}: a commit ends some and adds others, so a
 * snapshot is just a commit's number, and a restore finds the old rows still there.
 */
public final class CatalogSchema {
  static final List<Migration> MIGRATIONS =
      List.of(
          Migration.of(
              """
              CREATE TABLE catalog_state (
                id BIGINT PRIMARY KEY, head BIGINT NOT NULL, horizon BIGINT NOT NULL)""",
              """
              INSERT INTO catalog_state SELECT id, 0, 0 FROM skep_writer
              WHERE id NOT IN (SELECT id FROM catalog_state)""",
              """
              CREATE TABLE catalog_commit (
                id BIGINT PRIMARY KEY, committed_at BIGINT NOT NULL,
                run_id {long_key} NOT NULL)""",
              "CREATE INDEX catalog_commit_run ON catalog_commit (run_id)",
              """
              CREATE TABLE catalog_entry (
                kind BIGINT NOT NULL, database_name {key} NOT NULL, name {long_key} NOT NULL,
                born BIGINT NOT NULL, died BIGINT NOT NULL, table_id BIGINT NOT NULL,
                body {text} NOT NULL, PRIMARY KEY (kind, database_name, name, died))""",
              "CREATE INDEX catalog_entry_table ON catalog_entry (table_id)",
              """
              CREATE TABLE catalog_layout (
                id {serial}, table_id BIGINT NOT NULL, body {text} NOT NULL)""",
              "CREATE INDEX catalog_layout_table ON catalog_layout (table_id)",
              """
              CREATE TABLE catalog_partition (
                table_id BIGINT NOT NULL, partition_key {long_key} NOT NULL,
                born BIGINT NOT NULL, died BIGINT NOT NULL, layout_id BIGINT NOT NULL,
                body {text} NOT NULL, PRIMARY KEY (table_id, partition_key, died))""",
              "CREATE INDEX catalog_partition_born ON catalog_partition (born)",
              "CREATE INDEX catalog_partition_died ON catalog_partition (died)",
              """
              CREATE TABLE catalog_file (
                id {serial}, table_id BIGINT NOT NULL, partition_key {long_key} NOT NULL,
                born BIGINT NOT NULL, died BIGINT NOT NULL, layout_id BIGINT NOT NULL,
                folder {text} NOT NULL, name {text} NOT NULL, held {text} NOT NULL,
                bytes BIGINT NOT NULL, row_count BIGINT NOT NULL, note {text} NOT NULL,
                name_hash BIGINT NOT NULL)""",
              "CREATE INDEX catalog_file_partition ON catalog_file (table_id, partition_key, died)",
              "CREATE INDEX catalog_file_died ON catalog_file (died)",
              "CREATE INDEX catalog_file_name ON catalog_file (name_hash)",
              """
              CREATE TABLE catalog_step (
                id {serial}, table_id BIGINT NOT NULL, action_name {key} NOT NULL,
                source_address {text} NOT NULL, target_address {text} NOT NULL)"""),
          Migration.of(
              "ALTER TABLE catalog_state ADD COLUMN last_definition BIGINT NOT NULL DEFAULT 0",
              "UPDATE catalog_state SET last_definition = head"),
          Migration.of(
              "ALTER TABLE catalog_state ADD COLUMN head_time BIGINT NOT NULL DEFAULT 0",
              "UPDATE catalog_state SET head_time = (SELECT coalesce(max(committed_at), 0) FROM catalog_commit WHERE id = head)"),
          Migration.of().then(JsonMigration::run),
          Migration.of(
              "ALTER TABLE catalog_file ADD COLUMN removed_alone BIGINT NOT NULL DEFAULT 0"),
          Migration.of(
              "ALTER TABLE catalog_file ADD COLUMN bounds {text}",
              "ALTER TABLE catalog_file ADD COLUMN bounds_time BIGINT NOT NULL DEFAULT 0"),
          // A copy of the functions and views, since the rows that a commit ends expire.
          Migration.of(
              """
              CREATE TABLE catalog_entry_at_upgrade (
                kind BIGINT NOT NULL, database_name {key} NOT NULL, name {long_key} NOT NULL,
                body {text} NOT NULL, PRIMARY KEY (kind, database_name, name))""",
              "DELETE FROM catalog_entry_at_upgrade",
              """
              INSERT INTO catalog_entry_at_upgrade
              SELECT kind, database_name, name, body FROM catalog_entry
              WHERE died = 9223372036854775807
                AND (kind = 2 OR (kind = 1 AND body LIKE '%"view":_"text"%'))"""));

  private CatalogSchema() {}

  public static void migrate(Store store) {
    store.migrate("catalog", MIGRATIONS);
  }
}

package basalt.sql.syntax;

import basalt.sql.value.SqlType;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A statement as it was written. A name is a list of its parts. */
public sealed interface Statement {
  /** SELECT, WITH or VALUES. */
  record Query(ParsedSql query, boolean isForUpdate) implements Statement {
    Query(ParsedSql query) {
      this(query, false);
    }
  }

  /** EXPLAIN. */
  record Explain(Statement statement) implements Statement {}

  /**
   * UPSERT or INSERT.
   *
   * @param columns none stands for all
   * @param updates what ON DUPLICATE KEY does to a row that exists, which for IGNORE is nothing
   */
  record Upsert(
      boolean isInsert,
      List<String> table,
      List<List<String>> columns,
      ParsedSql source,
      Optional<List<Assignment>> updates)
      implements Statement {}

  /** One column's new value. */
  record Assignment(List<String> column, ParsedSql value) {}

  /** UPDATE, with the query that selects its rows, and for each the columns' new values. */
  record Update(List<String> table, List<List<String>> columns, ParsedSql rows)
      implements Statement {}

  /** A statement about the session's transaction. */
  sealed interface Control extends Statement {}

  /** BEGIN or START TRANSACTION. */
  record Begin(boolean isReadOnly) implements Control {}

  /** COMMIT or ROLLBACK. */
  record End(boolean commits) implements Control {}

  /** SAVEPOINT. */
  record SetSavepoint(String name) implements Control {}

  /** ROLLBACK TO SAVEPOINT. */
  record RollbackTo(String name) implements Control {}

  /** RELEASE SAVEPOINT. */
  record Release(String name) implements Control {}

  /** DELETE, with the query that selects its rows. */
  record Delete(List<String> table, ParsedSql rows) implements Statement {}

  /** USE, whose schema is empty for the default one. */
  record Use(String schema) implements Statement {}

  /** A change to the catalog. */
  sealed interface Definition extends Statement {}

  /** A column in a CREATE or ALTER. */
  record ColumnSpec(
      List<String> name,
      SqlType type,
      boolean notNull,
      Optional<KeySpec> key,
      Optional<ParsedSql> fallback,
      String fallbackText) {}

  /** A column of a primary key or an index. */
  record KeySpec(List<String> column, boolean descending) {}

  /** Columns, and the primary key if it has a clause of its own. */
  record Columns(List<ColumnSpec> columns, String keyName, List<KeySpec> key) {}

  /** An option of a table, or of one family if it has two names. */
  record Option(List<String> name, String value) {}

  /** CREATE TABLE. */
  record CreateTable(
      List<String> name,
      boolean ifNew,
      Columns columns,
      List<Option> options,
      List<ParsedSql> splitPoints)
      implements Definition {}

  /** CREATE VIEW, whose query is empty if it maps a table. */
  record CreateView(
      List<String> name, boolean ifNew, Columns columns, String query, List<Option> options)
      implements Definition {}

  /** CREATE INDEX. */
  record CreateIndex(
      String name,
      List<String> table,
      boolean ifNew,
      boolean local,
      boolean unique,
      List<KeySpec> parts,
      List<List<String>> covered,
      boolean async)
      implements Definition {}

  /** CREATE SEQUENCE, with its numbers under their keywords. */
  record CreateSequence(List<String> name, boolean ifNew, Map<String, Long> numbers, boolean cycles)
      implements Definition {}

  /** ALTER SEQUENCE, likewise. */
  record AlterSequence(List<String> name, Map<String, Long> numbers, Optional<Boolean> cycles)
      implements Definition {}

  /** CREATE SCHEMA. */
  record CreateSchema(String name, boolean ifNew) implements Definition {}

  /** ALTER SCHEMA ... SET. */
  record AlterSchema(String name, List<Option> options) implements Definition {}

  /** ALTER TABLE or VIEW. It is {@code lenient} with IF EXISTS or IF NOT EXISTS. */
  record Alter(
      List<String> name,
      boolean isView,
      boolean lenient,
      List<ColumnSpec> added,
      List<List<String>> dropped,
      List<Option> options)
      implements Definition {}

  /** ALTER INDEX ... REBUILD or ACTIVE, and UPDATE STATISTICS, for which there is never a need. */
  record Refresh(List<String> table, Optional<String> index) implements Definition {}

  /** DROP TABLE or VIEW. */
  record Drop(List<String> name, boolean isView, boolean ifExists, boolean cascade)
      implements Definition {}

  /** DROP INDEX. */
  record DropIndex(String name, List<String> table, boolean ifExists) implements Definition {}

  /** DROP SEQUENCE. */
  record DropSequence(List<String> name, boolean ifExists) implements Definition {}

  /** DROP SCHEMA. */
  record DropSchema(String name, boolean ifExists) implements Definition {}
}

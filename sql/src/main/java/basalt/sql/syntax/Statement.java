package basalt.sql.syntax;

import basalt.sql.value.SqlType;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A statement as it was written. A name is a list of its parts. */
public sealed interface Statement {
  /**
   * SELECT, WITH or VALUES.
   *
   * @param after the {@code (columns) = (values)} of an OFFSET
   */
  record Query(ParsedSql query, boolean isForUpdate, Optional<ParsedSql> after)
      implements Statement {
    Query(ParsedSql query) {
      this(query, false, Optional.empty());
    }
  }

  /** SHOW CREATE TABLE, which also takes a view or an index. */
  record ShowCreate(List<String> name) implements Statement {}

  /** DECLARE, with the text of its query. */
  record Declare(String cursor, String query) implements Statement {}

  /** OPEN. */
  record Open(String cursor) implements Statement {}

  /** FETCH NEXT. */
  record Fetch(String cursor, long rows) implements Statement {}

  /** CLOSE. */
  record Close(String cursor) implements Statement {}

  /** EXPLAIN, which with ANALYZE also runs the statement. */
  record Explain(Statement statement, boolean runs) implements Statement {}

  /**
   * UPSERT or INSERT.
   *
   * @param columns none stands for all
   * @param dynamic those of them that come with a type
   * @param updates what ON DUPLICATE KEY does to a row that exists, which for IGNORE is nothing
   */
  record Upsert(
      boolean isInsert,
      List<String> table,
      List<List<String>> columns,
      List<ColumnSpec> dynamic,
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

  /** A column with its type. */
  record ColumnSpec(
      List<String> name,
      SqlType type,
      Nulls nulls,
      Optional<KeySpec> key,
      Optional<ParsedSql> fallback,
      String fallbackText) {
    public static ColumnSpec of(List<String> name, SqlType type) {
      return new ColumnSpec(name, type, Nulls.UNSAID, Optional.empty(), Optional.empty(), "");
    }

    public boolean notNull() {
      return nulls == Nulls.REFUSED;
    }
  }

  /** What a column says of NULL. */
  enum Nulls {
    UNSAID,
    ALLOWED,
    REFUSED
  }

  /** A column of a primary key. */
  record KeySpec(List<String> column, boolean descending, boolean isRowTimestamp) {}

  /** A column or an expression of an index. */
  record IndexPart(ParsedSql value, String text, boolean descending) {}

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

  /** CREATE TABLE ... AS. The table may lack its columns, their types, or its key. */
  record CreateTableAs(CreateTable table, String query, boolean withData) implements Statement {}

  /** CREATE VIEW, whose query is empty if it maps a table. */
  record CreateView(
      List<String> name, boolean ifNew, Columns columns, String query, List<Option> options)
      implements Definition {}

  /** CREATE OR REPLACE VIEW. */
  record ReplaceView(CreateView view) implements Definition {}

  /** CREATE INDEX. */
  record CreateIndex(
      String name,
      List<String> table,
      boolean ifNew,
      boolean local,
      boolean unique,
      List<IndexPart> parts,
      List<List<String>> covered,
      boolean async)
      implements Definition {}

  /** CREATE SEQUENCE, with its numbers under their keywords. */
  record CreateSequence(
      List<String> name, boolean ifNew, Map<String, ParsedSql> numbers, boolean cycles)
      implements Definition {}

  /** ALTER SEQUENCE, likewise. */
  record AlterSequence(List<String> name, Map<String, ParsedSql> numbers, Optional<Boolean> cycles)
      implements Definition {}

  /** CREATE FUNCTION, whose jar is empty if it names none. */
  record CreateFunction(
      String name,
      boolean replaces,
      List<ColumnSpec> arguments,
      SqlType result,
      String className,
      String jar)
      implements Definition {}

  /** DROP FUNCTION. */
  record DropFunction(String name, boolean ifExists) implements Definition {}

  /** CREATE CDC. */
  record CreateCdc(String name, List<String> table, boolean ifNew) implements Definition {}

  /** DROP CDC. */
  record DropCdc(String name, List<String> table, boolean ifExists) implements Definition {}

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

  /** ALTER INDEX and UPDATE STATISTICS, for which there is never a need. */
  record Refresh(List<String> table, Optional<String> index, boolean ifExists, List<Option> options)
      implements Definition {}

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

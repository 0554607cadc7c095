package basalt.sql;

import basalt.api.TableName;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.SqlCatalog;
import basalt.sql.define.Definitions;
import basalt.sql.syntax.ParsedSql;
import basalt.sql.syntax.Statement;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * CREATE TABLE ... AS. Like any definition it takes effect at once, and if it fails no table stays.
 *
 * @param session of its own, with autocommit
 */
record TableOfQuery(
    Statement.CreateTableAs statement, List<Parameter> parameters, Session session) {
  /** The key of a table that names none. */
  private static final String ROW_ID = "ROW_ID";

  /** Returns how many rows the table has got. */
  long create(SqlCatalog catalog, Definitions definitions) {
    Statement.CreateTable written = statement.table();
    TableName name = Names.table(written.name(), session.schema());
    if (catalog.find(name).isPresent() || catalog.admin().findTable(name).isPresent()) {
      if (written.ifNew()) {
        return 0;
      }
      throw SqlError.TABLE_EXISTS.exception("Table %s exists already.", Names.print(name));
    }
    List<Statement.ColumnSpec> columns = columns();
    boolean hasKey =
        !written.columns().key().isEmpty()
            || columns.stream().anyMatch(column -> column.key().isPresent());
    List<Statement.KeySpec> key = written.columns().key();
    if (!hasKey) {
      columns.add(Statement.ColumnSpec.of(List.of(ROW_ID), SqlType.BIGINT));
      key = List.of(new Statement.KeySpec(List.of(ROW_ID), false, false));
    }
    definitions.run(
        new Statement.CreateTable(
            written.name(),
            false,
            new Statement.Columns(columns, written.columns().keyName(), key),
            written.options(),
            written.splitPoints()));
    try {
      return statement.withData() ? fill(hasKey) : 0;
    } catch (RuntimeException e) {
      definitions.run(new Statement.Drop(written.name(), false, true, false));
      throw e;
    }
  }

  private List<Statement.ColumnSpec> columns() {
    List<ResultColumn> results =
        session.describe(new Command(statement.query(), parameters)).columns();
    List<Statement.ColumnSpec> written = statement.table().columns().columns();
    if (!written.isEmpty() && written.size() != results.size()) {
      throw SqlError.INVALID.exception(
          "The table has %d columns, and its query %d.", written.size(), results.size());
    }
    List<Statement.ColumnSpec> columns = new ArrayList<>();
    for (ResultColumn result : results) {
      Statement.ColumnSpec spec =
          written.isEmpty()
              ? Statement.ColumnSpec.of(List.of(result.label()), SqlType.NULL)
              : written.get(columns.size());
      SqlType type =
          !spec.type().isNull()
              ? spec.type()
              : result.type().isNull() ? SqlType.VARCHAR : result.type();
      columns.add(
          new Statement.ColumnSpec(
              spec.name(), type, spec.nulls(), spec.key(), spec.fallback(), spec.fallbackText()));
    }
    return columns;
  }

  private long fill(boolean hasKey) {
    String table =
        statement.table().name().stream().map(ParsedSql::quote).collect(Collectors.joining("."));
    String upsert =
        "UPSERT INTO %s SELECT *%s FROM (%s)"
            .formatted(table, hasKey ? "" : ", ROW_NUMBER() OVER ()", statement.query());
    long rows =
        ((Outcome.Count) session.execute(new Command(upsert, parameters), Outcome.Expected.COUNT))
            .rows();
    if (hasKey) {
      try (Cursor kept =
          (Cursor)
              session.execute(Command.of("SELECT COUNT(*) FROM " + table), Outcome.Expected.ROWS)) {
        if (kept.next() && kept.get(0).number < rows) {
          throw SqlError.DUPLICATE_KEY.exception(
              "The query gives %d rows, but only %s different primary keys. No table was created.",
              rows, kept.get(0));
        }
      }
    }
    return rows;
  }
}

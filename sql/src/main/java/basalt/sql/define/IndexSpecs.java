package basalt.sql.define;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.index.IndexSchema;
import basalt.sql.bind.TableBinder;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Formula;
import basalt.sql.catalog.IndexForms;
import basalt.sql.catalog.Relation;
import basalt.sql.expr.Expr;
import basalt.sql.expr.UserCall;
import basalt.sql.syntax.Statement;
import basalt.sql.value.Refusal;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Checks an index as it was written, and defines it. */
record IndexSpecs(Editor editor, Relation relation) {
  /**
   * The marker is the last part, so that a row of SQL's whose indexed columns are all NULL has an
   * entry that can answer by itself. Where there are tenants, they are the first.
   */
  IndexSchema define(Statement.CreateIndex statement) {
    List<IndexSchema.Part> parts = new ArrayList<>();
    for (Statement.IndexPart written : statement.parts()) {
      IndexSchema.Part part = partOf(written, statement.unique());
      if (parts.stream().anyMatch(other -> other.source().equals(part.source()))) {
        throw SqlError.COLUMN_EXISTS.exception("The index has %s twice.", written.text());
      }
      parts.add(part);
    }
    List<IndexSchema.Column> covered =
        statement.covered().stream()
            .map(relation::column)
            .filter(column -> !column.isKey())
            .map(ColumnDef::cell)
            .filter(cell -> parts.stream().noneMatch(part -> part.source().equals(cell)))
            .distinct()
            .toList();
    if (relation.table().isMultiTenant()) {
      IndexSchema.Source tenant = relation.key().sourceOf(relation.key().fields().get(0));
      parts.removeIf(part -> part.source().equals(tenant));
      parts.add(0, new IndexSchema.Part(tenant, false));
    }
    parts.add(new IndexSchema.Part(relation.table().marker(), false));
    if (statement.unique()) {
      requireCanBeUnique(statement);
    }
    IndexSchema index = new IndexSchema(statement.name(), parts, covered, statement.local());
    index =
        new IndexForms().current(relation.schema(), statement.unique() ? index.asUnique() : index);
    return relation.owner().isEmpty() ? index : shared(index);
  }

  /** An index has the rows of all tenants. So those who ask for the same one share it. */
  private IndexSchema shared(IndexSchema index) {
    String name = "TENANTS#" + UUID.nameUUIDFromBytes(named(index, "").toString().getBytes(UTF_8));
    return named(index, name);
  }

  private static IndexSchema named(IndexSchema index, String name) {
    return new IndexSchema(
        name, index.parts(), index.covered(), index.local(), index.everyRow(), index.unique());
  }

  private IndexSchema.Part partOf(Statement.IndexPart written, boolean unique) {
    Expr value = bind(written);
    if (value instanceof Expr.Column reference) {
      ColumnDef column = relation.columns().get(reference.index());
      if (unique && !column.isKey() && !column.fallback().isEmpty()) {
        throw SqlError.UNSUPPORTED.exception(
            "Column %s cannot be in a unique index: its default is not stored in the rows that have"
                + " it.",
            column.name());
      }
      return new IndexSchema.Part(relation.key().sourceOf(column), written.descending());
    }
    if (value.contains(
            node ->
                node.changesByItself() || node.is(UserCall.USER_CALL) || node instanceof Expr.Slot)
        || Expr.columnsOf(List.of(value)).length() > relation.columns().size()) {
      throw Refusal.CHANGING_INDEX.exception(
          "%s cannot be indexed, since a row's columns do not decide it.", written.text());
    }
    if (value.isInvariant()) {
      throw Refusal.CONSTANT_INDEX.exception(
          "%s cannot be indexed, since it reads no column.", written.text());
    }
    Formula formula = Formula.of(relation, value);
    return new IndexSchema.Part(
        formula.asSource(written.text()), written.descending(), formula.asColumn("").indexForm());
  }

  private Expr bind(Statement.IndexPart written) {
    try {
      return TableBinder.expression(relation, relation.name(), editor.context(written.value()));
    } catch (SqlFailure e) {
      throw e.error() == SqlError.GROUPING
          ? Refusal.AGGREGATE_IN_INDEX.exception(
              "%s cannot be indexed, since it is of many rows.", written.text())
          : e;
    }
  }

  private void requireCanBeUnique(Statement.CreateIndex statement) {
    if (statement.async()) {
      throw SqlError.UNSUPPORTED.exception(
          "A unique index cannot be ASYNC, since its build may find duplicates.");
    }
    if (!relation.views().isEmpty()) {
      throw SqlError.UNSUPPORTED.exception(
          "A unique index holds for a whole table, so it cannot be on view %s.", relation);
    }
  }
}

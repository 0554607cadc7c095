package basalt.sql.write;

import static java.util.Objects.requireNonNullElse;

import basalt.api.Bytes;
import basalt.api.Write;
import basalt.sql.bind.Compilation;
import basalt.sql.bind.Context;
import basalt.sql.bind.Query;
import basalt.sql.bind.QueryBinder;
import basalt.sql.bind.TableBinder;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Relation;
import basalt.sql.exec.Execution;
import basalt.sql.exec.Plan;
import basalt.sql.exec.ValuesPlan;
import basalt.sql.expr.Columns;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Environment;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import basalt.sql.syntax.Statement;
import basalt.sql.value.Casts;
import basalt.sql.value.Packer;
import basalt.sql.value.Refusal;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SortKeys;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** UPSERT, and INSERT, which is one that refuses a row that exists. */
public final class Upsert implements WritePlan {
  private final String verb;
  private final Relation relation;
  private final Plan source;

  /** The columns that the source gives, and then those that a view or a default fills in. */
  private final List<ColumnDef> columns;

  private final List<SqlType> sourceTypes;
  private final @Nullable Value[] fixed;
  private final Expr now;

  /** The position of that column, or -1. */
  private final int rowTimestamp;

  private final int[] keyPositions;
  private final List<ColumnDef> cells;
  private final @Nullable Merge merge;

  public Upsert(Statement.Upsert statement, Compilation compilation, String schema) {
    verb = statement.isInsert() ? "INSERT" : "UPSERT";
    relation =
        TableBinder.withDynamic(
            WritePlan.writable(statement.table(), compilation, schema), statement.dynamic());
    Query query = QueryBinder.result(new Context(compilation, statement.source(), schema));
    sourceTypes = query.columns().stream().map(ResultColumn::type).toList();
    source = compilation.planner().plan(query.rows(), sourceTypes.size());
    Map<ColumnDef, Value> constants = constants(relation, compilation);
    // As in Phoenix, a list of only dynamic columns adds them to all the others.
    boolean isOnlyDynamic = statement.columns().size() == statement.dynamic().size();
    Set<ColumnDef> all = given(isOnlyDynamic ? List.of() : statement.columns());
    if (source instanceof ValuesPlan values) {
      List<ColumnDef> given = List.copyOf(all);
      values
          .rows()
          .forEach(
              row ->
                  IntStream.range(0, row.size())
                      .forEach(
                          i -> compilation.parameters().expect(row.get(i), given.get(i).type())));
    }
    all.addAll(constants.keySet());
    now = compilation.now(SqlType.DATE);
    relation.key().fields().stream()
        .filter(
            field ->
                field.nullable()
                    || !field.fallback().isEmpty()
                    || relation.table().isRowTimestamp(field))
        .forEach(all::add);
    for (ColumnDef column : relation.columns()) {
      if (!column.nullable() && column.fallback().isEmpty() && !all.contains(column)) {
        throw SqlError.CONSTRAINT.exception(
            "Column %s of %s is NOT NULL, so every %s must give it.",
            column.name(), relation, verb);
      }
    }
    columns = List.copyOf(all);
    rowTimestamp =
        IntStream.range(0, columns.size())
            .filter(i -> relation.table().isRowTimestamp(columns.get(i)))
            .findFirst()
            .orElse(-1);
    fixed = new Value[columns.size()];
    Arrays.setAll(
        fixed,
        i ->
            constants.getOrDefault(
                columns.get(i),
                i < sourceTypes.size() || i == rowTimestamp
                    ? null
                    : columns.get(i).defaultValue()));
    keyPositions = relation.key().fields().stream().mapToInt(columns::indexOf).toArray();
    cells = columns.stream().filter(column -> !column.isKey()).toList();
    merge =
        statement
            .updates()
            .map(updates -> Merge.of(relation, updates, constants.keySet(), compilation, schema))
            .orElseGet(() -> statement.isInsert() ? Merge.refusing(relation) : null);
  }

  private Set<ColumnDef> given(List<List<String>> names) {
    List<ColumnDef> given =
        names.isEmpty() ? relation.visibleColumns() : names.stream().map(relation::column).toList();
    if (names.isEmpty() ? sourceTypes.size() > given.size() : sourceTypes.size() != given.size()) {
      throw Refusal.UPSERT_WIDTH.exception(
          "The %s has %d values for %d columns.", verb, sourceTypes.size(), given.size());
    }
    Set<ColumnDef> distinct = new LinkedHashSet<>();
    for (int i = 0; i < sourceTypes.size(); i++) {
      given.get(i).requireTakes(sourceTypes.get(i));
      if (!distinct.add(given.get(i))) {
        throw SqlError.INVALID.exception(
            "The %s names column %s twice.", verb, given.get(i).name());
      }
    }
    return distinct;
  }

  /**
   * Returns the values that a view's condition fixes, and refuses a view with any other condition.
   */
  public static Map<ColumnDef, Value> constants(Relation relation, Compilation compilation) {
    Map<ColumnDef, Value> constants = new LinkedHashMap<>();
    relation.tenantColumn().ifPresent(column -> constants.put(column, relation.tenantValue()));
    for (Expr condition : Logic.AND.split(TableBinder.condition(relation, compilation))) {
      List<Expr> sides = new ArrayList<>(condition.operands());
      sides.sort(Comparator.comparing(Expr::isInvariant));
      Expr value = condition.is(Comparing.EQUAL) ? sides.get(1) : Expr.Constant.NULL;
      if (!(condition.is(Comparing.EQUAL) || condition.is(Logic.IS_NULL))
          || !(sides.get(0) instanceof Expr.Column reference)
          || !value.isConstant()) {
        throw Refusal.READ_ONLY_TABLE.exception(
            "View %s takes no new values, because %s does not fix a column's value.",
            relation, condition);
      }
      ColumnDef column = relation.columns().get(reference.index());
      Value constant =
          column.fit(value.compile(Environment.NONE).evaluate(Columns.NONE), value.type()).copy();
      if (differ(requireNonNullElse(constants.put(column, constant), constant), constant)) {
        throw Refusal.READ_ONLY_TABLE.exception(
            "View %s takes no new values, because no row can be in it.", relation);
      }
    }
    return constants;
  }

  public static boolean differ(Value left, Value right) {
    return !Arrays.equals(SortKeys.of(left), SortKeys.of(right));
  }

  @Override
  public Relation relation() {
    return relation;
  }

  @Override
  public Plan source() {
    return source;
  }

  @Override
  public void record(Columns row, Execution execution, Packer out) {
    Value[] values = new Value[columns.size()];
    for (int i = 0; i < values.length; i++) {
      Value constant = fixed[i];
      values[i] =
          i < sourceTypes.size()
              ? columns.get(i).convert(row.get(i), sourceTypes.get(i))
              : constant != null ? constant : timeOfRow(columns.get(i), execution);
      if (constant != null && i < sourceTypes.size() && differ(constant, values[i])) {
        throw Refusal.OUTSIDE_VIEW.exception(
            "In view %s, %s is %s and cannot be %s.",
            relation, columns.get(i).name(), constant, values[i]);
      }
    }
    for (int i = 0; i < values.length; i++) {
      columns.get(i).checkNull(values[i]);
    }
    if (rowTimestamp >= 0 && values[rowTimestamp].number < 0) {
      throw SqlError.BAD_VALUE.exception(
          "A ROW_TIMESTAMP cannot be before 1970, as %s is.", values[rowTimestamp]);
    }
    out.bytes(relation.key().encode(field -> values[keyPositions[field]]));
    for (int i = 0; i < values.length; i++) {
      if (!columns.get(i).isKey()) {
        out.bytes(StoredValues.encode(values[i], columns.get(i).type()));
      }
    }
    if (merge != null) {
      merge.record(execution, out);
    }
  }

  /** Returns the value of a ROW_TIMESTAMP column that the statement leaves out. */
  private Value timeOfRow(ColumnDef column, Execution execution) {
    return Casts.cast(
        now.compile(execution).evaluate(Columns.NONE), now.type(), column.type(), new Value());
  }

  @Override
  public RowChange change(Bytes key, Unpacker record) {
    Write write = RowChange.setting(relation, key, cells, column -> record.bytes(), false);
    return new RowChange(relation, key, write, merge == null ? null : merge.run(record));
  }

  @Override
  public List<ColumnDef> cells() {
    return cells;
  }

  @Override
  public String toString() {
    return verb
        + " INTO "
        + relation
        + (merge == null || merge.refuses() ? "" : ", ON DUPLICATE KEY");
  }
}

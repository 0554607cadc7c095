package basalt.sql.write;

import basalt.api.Bytes;
import basalt.api.CompareOperator;
import basalt.api.Condition;
import basalt.api.Row;
import basalt.api.Table;
import basalt.api.TimeRange;
import basalt.api.Write;
import basalt.api.filter.Comparison;
import basalt.api.filter.Filter;
import basalt.api.filter.FilterList;
import basalt.api.filter.SingleColumnValueFilter;
import basalt.api.index.IndexSchema;
import basalt.sql.bind.Compilation;
import basalt.sql.bind.Context;
import basalt.sql.bind.TableBinder;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Relation;
import basalt.sql.exec.Execution;
import basalt.sql.exec.PackedColumns;
import basalt.sql.expr.Evaluator;
import basalt.sql.expr.Expr;
import basalt.sql.region.StoredRow;
import basalt.sql.syntax.Statement;
import basalt.sql.value.Packer;
import basalt.sql.value.Refusal;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Texts;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What becomes of a row that exists already: ON DUPLICATE KEY, or the refusal of an INSERT. */
public final class Merge {
  /**
   * Writers of one row in one process take turns, where they would otherwise undo each other's
   * work.
   */
  private static final Object[] TURNS = Stream.generate(Object::new).limit(1024).toArray();

  /**
   * So many failed checks of a row that reads the same each time are not another writer's doing.
   */
  private static final int MAX_REPEATS = 100;

  private static final Comparison NEVER = Comparison.of(CompareOperator.LESS, Bytes.EMPTY);

  private final Relation relation;
  private final List<ColumnDef> updated;
  private final List<Expr> values;
  private final BitSet read;
  private final int slots;
  private final boolean refuses;

  private Merge(
      Relation relation, List<ColumnDef> updated, List<Expr> values, int slots, boolean refuses) {
    this.relation = relation;
    this.updated = updated;
    this.values = values;
    this.slots = slots;
    this.refuses = refuses;
    read = Expr.columnsOf(values);
  }

  static Merge refusing(Relation relation) {
    return new Merge(relation, List.of(), List.of(), 0, true);
  }

  /** With no assignments, a row that exists stays as it is. */
  static Merge of(
      Relation relation,
      List<Statement.Assignment> assignments,
      Set<ColumnDef> fixed,
      Compilation compilation,
      String schema) {
    List<ColumnDef> updated =
        WritePlan.settable(
            relation,
            assignments.stream().map(Statement.Assignment::column).toList(),
            fixed,
            "ON DUPLICATE KEY");
    List<Expr> values = new ArrayList<>();
    for (Statement.Assignment assignment : assignments) {
      Expr value =
          TableBinder.expression(
              relation, relation.name(), new Context(compilation, assignment.value(), schema));
      updated.get(values.size()).requireTakes(value.type());
      compilation.parameters().expect(value, updated.get(values.size()).type());
      values.add(value);
    }
    return new Merge(relation, updated, values, compilation.slotCount(), false);
  }

  boolean refuses() {
    return refuses;
  }

  void record(Execution execution, Packer out) {
    if (!refuses && !execution.view().isOfPresent()) {
      throw Refusal.MERGE_AT_SCN.exception(
          "ON DUPLICATE KEY needs the row as it is now, so it does not go with CurrentSCN.");
    }
    PackedColumns.pack(execution::slot, slots, out);
  }

  Run run(Unpacker record) {
    return new Run(new PackedColumns(slots).read(record));
  }

  /** A merge with the parameters of one execution. */
  public final class Run {
    private final PackedColumns parameters;

    private Run(PackedColumns parameters) {
      this.parameters = parameters;
    }

    /** Returns what to write over a row that exists. */
    Optional<Write> over(Row row) {
      if (refuses) {
        throw duplicate(row);
      }
      if (updated.isEmpty()) {
        return Optional.empty();
      }
      Evaluator[] evaluators = Evaluator.compile(values, parameters::get);
      StoredRow old = new StoredRow(relation.columns(), relation.key(), read).pointAt(row);
      return Optional.of(
          RowChange.setting(
              relation, row.key(), updated, i -> stored(i, evaluators[i].evaluate(old)), false));
    }

    /** Reads the row, and writes only if what it read still holds. */
    void writeAlone(Table table, Bytes key, Write ifNew, Execution.Watch watch) {
      synchronized (TURNS[Math.floorMod(key.hashCode(), TURNS.length)]) {
        Optional<Write> attempt;
        Row previous = null;
        int repeats = 0;
        do {
          watch.check();
          Row row = table.get(key);
          repeats = row.equals(previous) ? repeats + 1 : 0;
          previous = row;
          if (repeats == MAX_REPEATS) {
            throw SqlError.CONSTRAINT.exception(
                "Row '%s' of %s cannot be written: what is stored is not what a read shows, as when"
                    + " an observer hides a part of it.",
                key.brief(), relation);
          }
          attempt =
              row.isEmpty()
                  ? Optional.of(ifNew.onlyIf(unmarked(key)))
                  : over(row).map(write -> write.onlyIf(unchanged(row)));
        } while (attempt.isPresent() && !table.write(attempt.get()).applied());
      }
    }
  }

  private SqlFailure duplicate(Row row) {
    List<ColumnDef> columns = relation.columns();
    BitSet keys = new BitSet();
    relation.key().fields().forEach(field -> keys.set(columns.indexOf(field)));
    StoredRow stored = new StoredRow(columns, relation.key(), keys).pointAt(row);
    return SqlError.DUPLICATE_KEY.exception(
        "%s already has a row with %s.",
        relation,
        relation.key().fields().stream()
            .map(
                field ->
                    field.name()
                        + " = "
                        + Texts.display(stored.get(columns.indexOf(field)), field.type()))
            .collect(Collectors.joining(", ")));
  }

  private Condition unmarked(Bytes key) {
    IndexSchema.Column marker = relation.table().marker();
    return new Condition.Value(
        key,
        marker.family(),
        marker.qualifier(),
        CompareOperator.EQUAL,
        Bytes.EMPTY,
        TimeRange.ALL);
  }

  private Bytes stored(int position, Value value) {
    ColumnDef column = updated.get(position);
    return StoredValues.encode(column.fit(value, values.get(position).type()), column.type());
  }

  /** Holds if the row still exists, with the same cells for the columns that were read. */
  private Condition unchanged(Row row) {
    List<Filter> tests = new ArrayList<>();
    read.stream()
        .mapToObj(relation.columns()::get)
        .filter(column -> !column.isKey())
        .forEach(
            column -> {
              Optional<Comparison> same =
                  row.value(column.family(), column.qualifier())
                      .map(value -> Comparison.of(CompareOperator.EQUAL, value));
              tests.add(
                  new SingleColumnValueFilter(
                      column.family(),
                      column.qualifier(),
                      same.orElse(NEVER),
                      same.isPresent(),
                      true));
            });
    return new Condition.Matches(
        row.key(), new FilterList(FilterList.Operator.ALL, tests), TimeRange.ALL);
  }
}

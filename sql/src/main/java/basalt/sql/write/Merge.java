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
import basalt.sql.value.SqlError;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** ON DUPLICATE KEY. It reads the row, and writes only if what it read still holds. */
final class Merge {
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
  private final List<ColumnDef> updated = new ArrayList<>();
  private final List<Expr> values = new ArrayList<>();
  private final BitSet read;
  private final int slots;

  /** With no assignments, a row that exists stays as it is. */
  Merge(
      Relation relation,
      List<Statement.Assignment> assignments,
      Set<ColumnDef> fixed,
      Compilation compilation,
      String schema) {
    this.relation = relation;
    for (Statement.Assignment assignment : assignments) {
      ColumnDef column = relation.column(assignment.column());
      if (column.isKey() || fixed.contains(column) || updated.contains(column)) {
        throw SqlError.INVALID.exception(
            "ON DUPLICATE KEY cannot set %s: it is part of the primary key, or fixed by the view,"
                + " or set already.",
            column.name());
      }
      Expr value =
          TableBinder.expression(
              relation, relation.name(), new Context(compilation, assignment.value(), schema));
      column.requireTakes(value.type());
      updated.add(column);
      values.add(value);
    }
    read = Expr.columnsOf(values);
    slots = compilation.slotCount();
  }

  void record(Execution execution, Packer out) {
    PackedColumns.pack(execution::slot, slots, out);
  }

  void apply(Bytes key, Write ifNew, Unpacker record, CommitWrites outbox) {
    Evaluator[] evaluators = Evaluator.compile(values, new PackedColumns(slots).read(record)::get);
    StoredRow old = new StoredRow(relation.columns(), relation.key(), read);
    IndexSchema.Column marker = relation.table().marker();
    Table table = outbox.settled(relation.stored());
    synchronized (TURNS[Math.floorMod(key.hashCode(), TURNS.length)]) {
      Write attempt;
      Row previous = null;
      int repeats = 0;
      do {
        outbox.checkTime();
        Row row = table.get(key);
        repeats = row.equals(previous) ? repeats + 1 : 0;
        previous = row;
        if (repeats == MAX_REPEATS) {
          throw SqlError.CONSTRAINT.exception(
              "ON DUPLICATE KEY cannot change row '%s' of %s: what is stored is not what a read"
                  + " shows, as when an observer hides a part of it.",
              key.brief(), relation);
        }
        if (row.isEmpty()) {
          attempt =
              ifNew.onlyIf(
                  new Condition.Value(
                      key,
                      marker.family(),
                      marker.qualifier(),
                      CompareOperator.EQUAL,
                      Bytes.EMPTY,
                      TimeRange.ALL));
        } else if (updated.isEmpty()) {
          return;
        } else {
          old.pointAt(row);
          attempt =
              Upsert.write(relation, key, updated, i -> stored(i, evaluators[i].evaluate(old)))
                  .onlyIf(unchanged(row));
        }
      } while (!table.write(attempt).applied());
    }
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

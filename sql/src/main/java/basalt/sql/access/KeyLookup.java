package basalt.sql.access;

import basalt.api.Selection;
import basalt.sql.catalog.KeyLayout;
import basalt.sql.exec.Execution;
import basalt.sql.exec.FilterPlan;
import basalt.sql.exec.Plan;
import basalt.sql.exec.RowLimit;
import basalt.sql.expr.Columns;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import basalt.sql.range.Bounds;
import basalt.sql.range.Intervals;
import basalt.sql.value.Value;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A read whose filter gives each field of the key one value. It needs no choice of a way to the
 * row, so all but the key is worked out once.
 */
final class KeyLookup {
  private final TableRead read;
  private final List<Expr> fields;
  private final BitSet columns;
  private final Selection selection;

  private KeyLookup(TableRead read, List<Expr> fields) {
    this.read = read;
    this.fields = fields;
    columns = read.neededColumns(read.filter());
    selection = FetchPlan.selectionOfRow(read.source(), columns);
  }

  static Optional<KeyLookup> of(TableRead read) {
    TableSource source = read.source();
    if (!source.relation.isWhollyReadable()
        || source.relation.table().isMapped()
        || source.hasLongerKeys
        || source.indexes.stream().anyMatch(source::isHinted)
        || !read.wanted().isEmpty()
        || !read.cut().equals(RowLimit.NONE)) {
      return Optional.empty();
    }
    List<Expr> terms = Logic.AND.split(read.filter());
    List<Expr> fields =
        IntStream.of(source.keyPositions)
            .filter(position -> source.searchable(position) != null)
            .mapToObj(
                position -> terms.stream().flatMap(term -> valueIn(term, position)).findFirst())
            .flatMap(Optional::stream)
            .toList();
    return fields.size() == source.keyPositions.length
        ? Optional.of(new KeyLookup(read, fields))
        : Optional.empty();
  }

  /** Returns what a term says that a column equals. */
  private static Stream<Expr> valueIn(Expr term, int position) {
    return term instanceof Expr.Call call
            && call.is(Comparing.EQUAL)
            && call.operand(0) instanceof Expr.Column column
            && column.index() == position
            && (call.operand(1) instanceof Expr.Slot || call.operand(1) instanceof Expr.Constant)
            && call.operand(1).type().family() == column.type().family()
        ? Stream.of(call.operand(1))
        : Stream.empty();
  }

  /** Returns null unless the values come to just one key, and no observer sees the read. */
  @Nullable Plan plan(Execution execution) {
    TableSource source = read.source();
    KeyLayout key = source.relation.key();
    KeyLayout.Prefix prefix = KeyLayout.Prefix.NONE;
    for (int i = 0; i < fields.size(); i++) {
      Value value = fields.get(i).compile(execution).evaluate(Columns.NONE);
      Intervals allowed = Bounds.of(key.fields().get(i), Comparing.EQUAL, value);
      if (allowed.list().size() != 1 || !allowed.isPoints()) {
        return null;
      }
      prefix = key.extend(prefix, allowed.list().get(0).from().value());
    }
    if (source.isObserved(execution)) {
      return null;
    }
    Plan rows =
        new FilterPlan(
            FetchPlan.ofKeys(source, columns, List.of(key.rangeOf(prefix)), selection),
            read.filter());
    return read.isGrouped()
        ? rows.group(read.outputs(), read.aggregates())
        : rows.project(read.outputs());
  }
}

package basalt.sql.access;

import basalt.api.Bytes;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Ordering;
import basalt.sql.range.Constraints;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What a query wants of a table at one execution.
 *
 * @param columns those that it reads
 * @param order of the table's columns
 * @param limit the most rows that can matter
 */
record ReadNeeds(
    TableSource source, Constraints constraints, BitSet columns, List<Ordering> order, long limit) {
  /** How the order of a key or an index relates to the order wanted. */
  enum Direction {
    FORWARD,
    BACKWARD,
    NEITHER
  }

  /** A column by which stored rows are sorted. */
  record Sorted(int column, boolean descending, boolean nullsLast) {}

  /** If the sorted columns are {@code unique}, later terms of the order do not matter. */
  Direction directionOf(List<Sorted> stored, boolean unique) {
    Iterator<Sorted> next = stored.stream().filter(sorted -> !isFixed(sorted.column())).iterator();
    Set<Boolean> backward = new HashSet<>();
    for (Ordering term : order) {
      int column = term.key() instanceof Expr.Column reference ? reference.index() : -1;
      if (column >= 0 && isFixed(column)) {
        continue;
      }
      if (!next.hasNext() && unique) {
        break;
      }
      Sorted sorted = next.hasNext() ? next.next() : null;
      if (sorted == null || sorted.column() != column || term.key().type().isArray()) {
        return Direction.NEITHER;
      }
      backward.add(sorted.descending() != term.descending());
      if (source.columnAt(column).nullable() && constraints.on(column).contains(Bytes.EMPTY)) {
        backward.add(sorted.nullsLast() != term.nullsLast());
      }
    }
    return backward.size() > 1
        ? Direction.NEITHER
        : backward.contains(true) ? Direction.BACKWARD : Direction.FORWARD;
  }

  Direction directionOfKey() {
    if (order.isEmpty()) {
      return Direction.FORWARD;
    }
    List<ColumnDef> fields = source.relation.key().fields();
    return directionOf(
        IntStream.range(0, fields.size())
            .mapToObj(
                field ->
                    new Sorted(source.keyPositions[field], fields.get(field).descending(), false))
            .toList(),
        !source.hasLongerKeys);
  }

  private boolean isFixed(int column) {
    return constraints.on(column).isOnePoint();
  }
}

package basalt.sql.range;

import basalt.sql.catalog.ColumnDef;
import basalt.sql.expr.ArrayOperation;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Like;
import basalt.sql.expr.Logic;
import basalt.sql.expr.Membership;
import basalt.sql.value.ArrayValues;
import basalt.sql.value.DataType;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a condition demands of single columns, as a union of boxes. Every row that satisfies the
 * condition is in some box, but the condition must still be tested.
 *
 * @param boxes each gives the values allowed in some columns, by position
 */
public record Constraints(List<Map<Integer, Intervals>> boxes) {
  public static final Constraints ANY = new Constraints(List.of(Map.of()));
  private static final Constraints NONE = new Constraints(List.of());

  /** AND multiplies boxes. Past this many, one side gives way to the box around it. */
  private static final int MAX_PRODUCT = 4096;

  /**
   * Reads a condition whose constants have been folded.
   *
   * @param columns gives the column at a position, or null if it is of no interest
   */
  public static Constraints of(Expr condition, IntFunction<@Nullable ColumnDef> columns) {
    if (condition instanceof Expr.Constant constant) {
      return constant.value().isTrue() ? ANY : NONE;
    }
    if (condition instanceof Expr.Column) {
      return compare(condition, Comparing.EQUAL, Expr.Constant.TRUE, columns);
    }
    if (!(condition instanceof Expr.Call call) || call.operands().isEmpty()) {
      return ANY;
    }
    Expr first = call.operand(0);
    if (call.operation() instanceof Comparing comparing) {
      return first instanceof Expr.Constant
          ? compare(call.operand(1), comparing.mirrored(), first, columns)
          : compare(first, comparing, call.operand(1), columns);
    }
    if (call.is(Logic.AND)) {
      return call.operands().stream()
          .map(operand -> of(operand, columns))
          .reduce(ANY, Constraints::and);
    }
    if (call.is(Logic.OR)) {
      return or(call.operands().stream().map(operand -> of(operand, columns)).toList());
    }
    if (call.is(Membership.IN)) {
      return among(Membership.sought(call), Membership.listed(call), columns);
    }
    if (call.is(ArrayOperation.ANY) && call.operand(2) instanceof Expr.Constant array) {
      return or(
          ArrayValues.elements(array.value(), array.type()).stream()
              .map(
                  element ->
                      compare(
                          call.operand(1),
                          ArrayOperation.comparingOf(call),
                          new Expr.Constant(element, array.type().element()),
                          columns))
              .toList());
    }
    if (call.is(Logic.IS_NULL) || call.is(Logic.IS_NOT_NULL)) {
      return on(
          first, columns, column -> call.is(Logic.IS_NULL) ? nullOf(column) : Intervals.NOT_NULL);
    }
    if (call.is(Like.LIKE)
        && call.operand(1) instanceof Expr.Constant pattern
        && call.operand(2) instanceof Expr.Constant escape
        && !pattern.value().isNull()) {
      return on(
          first,
          columns,
          column -> Bounds.withPrefix(column, Like.prefix(pattern.value(), escape.value())));
    }
    return ANY;
  }

  /** A CHAR of spaces reads as NULL. */
  private static Intervals nullOf(ColumnDef column) {
    Intervals missing =
        column.isKey() && column.type().width() > 0 && !column.nullable()
            ? Intervals.NONE
            : Intervals.NULL;
    return column.isKey() && column.type().base() == DataType.CHAR
        ? Intervals.union(
            List.of(missing, Intervals.point(StoredValues.encode(Value.of(" "), column.type()))))
        : missing;
  }

  private static Constraints compare(
      Expr subject, Comparing comparing, Expr other, IntFunction<@Nullable ColumnDef> columns) {
    boolean sortsAlike =
        subject.type().family() != DataType.Family.TEXT
            || other.type().family() != DataType.Family.BINARY;
    return other instanceof Expr.Constant constant && sortsAlike
        ? on(subject, columns, column -> Bounds.of(column, comparing, constant.value()))
        : ANY;
  }

  private static Constraints on(
      Expr subject,
      IntFunction<@Nullable ColumnDef> columns,
      Function<ColumnDef, Intervals> allowed) {
    ColumnDef column =
        subject instanceof Expr.Column reference ? columns.apply(reference.index()) : null;
    if (column == null) {
      return ANY;
    }
    Intervals values = allowed.apply(column);
    return values.list().isEmpty()
        ? NONE
        : new Constraints(List.of(Map.of(((Expr.Column) subject).index(), values)));
  }

  public static Constraints among(
      List<Expr> sought, List<Expr> listed, IntFunction<@Nullable ColumnDef> columns) {
    List<Constraints> rows = new ArrayList<>();
    for (int start = 0; start < listed.size(); start += sought.size()) {
      Constraints row = ANY;
      for (int i = 0; i < sought.size(); i++) {
        row = row.and(compare(sought.get(i), Comparing.EQUAL, listed.get(start + i), columns));
      }
      rows.add(row);
    }
    return or(rows);
  }

  private static Constraints or(List<Constraints> ways) {
    List<Map<Integer, Intervals>> boxes = ways.stream().flatMap(way -> way.boxes.stream()).toList();
    if (boxes.stream().anyMatch(Map::isEmpty)) {
      return ANY;
    }
    Constraints union = new Constraints(boxes);
    boolean isOfOneColumn =
        boxes.stream().flatMap(box -> box.keySet().stream()).distinct().count() == 1;
    return isOfOneColumn ? union.merged() : union;
  }

  public Constraints and(Constraints other) {
    if (equals(ANY)) {
      return other;
    }
    Constraints fewer = boxes.size() < other.boxes.size() ? this : other;
    Constraints more = boxes.size() < other.boxes.size() ? other : this;
    List<Map<Integer, Intervals>> product = new ArrayList<>();
    for (Map<Integer, Intervals> left :
        ((long) boxes.size() * other.boxes.size() > MAX_PRODUCT ? fewer.merged() : fewer).boxes) {
      for (Map<Integer, Intervals> right : more.boxes) {
        Map<Integer, Intervals> box = new HashMap<>(left);
        right.forEach((column, values) -> box.merge(column, values, Intervals::intersect));
        if (!box.containsValue(Intervals.NONE)) {
          product.add(box);
        }
      }
    }
    return new Constraints(product);
  }

  /** Returns the one box around all of them. */
  private Constraints merged() {
    return boxes.size() <= 1
        ? this
        : new Constraints(
            List.of(
                boxes.get(0).keySet().stream()
                    .collect(Collectors.toMap(column -> column, this::on))));
  }

  /** Returns all values that the column can have. */
  public Intervals on(int column) {
    if (boxes.size() == 1) {
      return boxes.get(0).getOrDefault(column, Intervals.ALL);
    }
    Set<Intervals> distinct = Collections.newSetFromMap(new IdentityHashMap<>());
    boxes.forEach(box -> distinct.add(box.getOrDefault(column, Intervals.ALL)));
    return Intervals.union(distinct);
  }
}

package basalt.sql.range;

import basalt.api.Bytes;
import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * A set of one column's values, in their stored forms, where NULL is no bytes.
 *
 * @param list in order, neither empty nor touching
 */
public record Intervals(List<Interval> list) {
  public static final Intervals NONE = new Intervals(List.of());
  public static final Intervals ALL = between(Edge.before(Bytes.EMPTY), Edge.TOP);
  static final Intervals NULL = point(Bytes.EMPTY);
  static final Intervals NOT_NULL = between(Edge.after(Bytes.EMPTY), Edge.TOP);

  /** A place between values: just before one, just after it, or above all. */
  public record Edge(Bytes value, boolean isAfter, boolean isTop) implements Comparable<Edge> {
    static final Edge TOP = new Edge(Bytes.EMPTY, true, true);

    static Edge before(Bytes value) {
      return new Edge(value, false, false);
    }

    static Edge after(Bytes value) {
      return new Edge(value, true, false);
    }

    @Override
    public int compareTo(Edge other) {
      if (isTop || other.isTop) {
        return Boolean.compare(isTop, other.isTop);
      }
      int order = value.compareTo(other.value);
      return order != 0 ? order : Boolean.compare(isAfter, other.isAfter);
    }
  }

  /** The values between two edges. */
  public record Interval(Edge from, Edge to) {
    boolean isPoint() {
      return !to.isTop && from.value.equals(to.value);
    }

    boolean hasNull() {
      return from.value.isEmpty() && !from.isAfter;
    }

    boolean isOnlyNull() {
      return hasNull() && isPoint();
    }
  }

  static Intervals between(Edge from, Edge to) {
    return from.compareTo(to) < 0
        ? new Intervals(List.of(new Interval(from, to)))
        : new Intervals(List.of());
  }

  static Intervals point(Bytes value) {
    return between(Edge.before(value), Edge.after(value));
  }

  static Intervals union(Collection<Intervals> sets) {
    List<Interval> sorted = new ArrayList<>();
    sets.forEach(set -> sorted.addAll(set.list));
    sorted.sort(Comparator.comparing(Interval::from));
    List<Interval> merged = new ArrayList<>();
    for (Interval next : sorted) {
      Interval last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
      if (last == null || last.to.compareTo(next.from) < 0) {
        merged.add(next);
      } else if (last.to.compareTo(next.to) < 0) {
        merged.set(merged.size() - 1, new Interval(last.from, next.to));
      }
    }
    return new Intervals(merged);
  }

  Intervals intersect(Intervals other) {
    if (list.size() > other.list.size()) {
      return other.intersect(this);
    }
    List<Interval> common = new ArrayList<>();
    for (Interval own : list) {
      for (int i = other.firstEndingAfter(own.from); i < other.list.size(); i++) {
        Interval theirs = other.list.get(i);
        if (theirs.from.compareTo(own.to) >= 0) {
          break;
        }
        common.add(
            new Interval(
                own.from.compareTo(theirs.from) > 0 ? own.from : theirs.from,
                own.to.compareTo(theirs.to) < 0 ? own.to : theirs.to));
      }
    }
    return new Intervals(common);
  }

  /** Returns the position of the first interval that reaches past the edge, or the size. */
  int firstEndingAfter(Edge edge) {
    int found =
        Collections.binarySearch(
            list, new Interval(edge, edge), Comparator.comparing(Interval::to));
    return found < 0 ? -found - 1 : found + 1;
  }

  public boolean contains(Bytes value) {
    int position = firstEndingAfter(Edge.before(value));
    return position < list.size() && list.get(position).from.compareTo(Edge.before(value)) <= 0;
  }

  public boolean isAll() {
    return list.size() == 1 && list.get(0).hasNull() && list.get(0).to.isTop;
  }

  /** Whether it leaves out any value but NULL. */
  public boolean isNarrow() {
    return !isAll() && !equals(NOT_NULL);
  }

  public boolean isPoints() {
    for (Interval interval : list) {
      if (!interval.isPoint()) {
        return false;
      }
    }
    return true;
  }

  public boolean isOnePoint() {
    return list.size() == 1 && isPoints();
  }

  /** Whether every interval has both a lower and an upper bound. */
  public boolean isBounded() {
    return list.stream()
        .allMatch(each -> each.isPoint() || !(each.from.value.isEmpty() || each.to.isTop));
  }

  public void pack(Packer out) {
    out.list(
        list,
        (interval, each) -> {
          each.bytes(interval.from.value).flag(interval.from.isAfter);
          each.bytes(interval.to.value).flag(interval.to.isAfter).flag(interval.to.isTop);
        });
  }

  public static Intervals unpack(Unpacker in) {
    return new Intervals(
        in.list(
            each ->
                new Interval(
                    new Edge(each.bytes(), each.flag(), false),
                    new Edge(each.bytes(), each.flag(), each.flag()))));
  }
}

package basalt.api.filter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Keeps what all of its members keep, or what any does. An empty list keeps everything. Order
 * matters to members that count, since a list of {@link Operator#ALL} stops at the first refusal.
 */
public record FilterList(Operator operator, List<Filter> members) implements Filter {
  private static final int MAX_CHEAP_MEMBERS = 64;

  /** How many members must keep a cell. */
  public enum Operator {
    ALL,
    ANY
  }

  public FilterList {
    members = List.copyOf(members);
  }

  public static FilterList allOf(Filter... members) {
    return new FilterList(Operator.ALL, List.of(members));
  }

  public static FilterList anyOf(Filter... members) {
    return new FilterList(Operator.ANY, List.of(members));
  }

  @Override
  public FilterRun start(boolean reversed) {
    FilterRun[] runs = new FilterRun[members.size()];
    Arrays.setAll(runs, i -> members.get(i).start(reversed));
    return operator == Operator.ALL || runs.length == 0
        ? new AllOfRun(runs, reversed)
        : new AnyOfRun(runs, reversed);
  }

  @Override
  public boolean isCostly() {
    return members.size() > MAX_CHEAP_MEMBERS || members.stream().anyMatch(Filter::isCostly);
  }

  @Override
  public boolean needsMergedRows() {
    return members.stream().anyMatch(Filter::needsMergedRows);
  }

  @Override
  public List<SingleColumnValueFilter> columnTests() {
    List<SingleColumnValueFilter> tests = new ArrayList<>();
    for (Filter member : members) {
      List<SingleColumnValueFilter> own = member.columnTests();
      if (own.isEmpty()) {
        return own;
      }
      tests.addAll(own);
    }
    return tests;
  }
}

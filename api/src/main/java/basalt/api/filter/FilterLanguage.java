package basalt.api.filter;

import basalt.api.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Reads the text form of filters that HBase's shell and Thrift gateway take:
 *
 * <pre>{@code PrefixFilter('user') AND (SKIP ValueFilter(!=, 'binary:0') OR KeyOnlyFilter())}</pre>
 *
 * SKIP and WHILE bind tightest, then AND, then OR. Within quotes, two quotes stand for one, and
 * every other byte for itself.
 */
public final class FilterLanguage {
  private final FilterTokens tokens;

  private FilterLanguage(Bytes text) {
    tokens = new FilterTokens(text);
  }

  /** Refuses bad text with a message that gives the column, counted in characters from 1. */
  public static Filter parse(Bytes text) {
    FilterLanguage parser = new FilterLanguage(text);
    Filter filter = parser.alternatives(1).filter;
    parser.tokens.expectEnd();
    return filter;
  }

  public static Filter parse(String text) {
    return parse(Bytes.of(text));
  }

  /** Returns the names of the filters that have a text form, in order. */
  public static SortedSet<String> filterNames() {
    return FilterForms.names();
  }

  /** A filter, and how deep it nests. */
  private record Parsed(Filter filter, int height) {}

  private Parsed alternatives(int depth) {
    return list(
        "OR",
        FilterList.Operator.ANY,
        () -> list("AND", FilterList.Operator.ALL, () -> term(depth)));
  }

  private Parsed list(String keyword, FilterList.Operator operator, Supplier<Parsed> member) {
    List<Filter> members = new ArrayList<>();
    int height = 0;
    do {
      Parsed next = member.get();
      members.add(next.filter);
      height = Math.max(height, next.height);
    } while (tokens.accept(keyword));
    return members.size() == 1
        ? new Parsed(members.get(0), height)
        : new Parsed(new FilterList(operator, members), checked(height + 1));
  }

  private Parsed term(int depth) {
    checked(depth);
    if (tokens.accept("(")) {
      Parsed inner = alternatives(depth + 1);
      tokens.expect(")", "AND, OR or ')'");
      return inner;
    }
    if (tokens.accept("SKIP")) {
      return wrap(SkipFilter::new, term(depth + 1));
    }
    if (tokens.accept("WHILE")) {
      return wrap(WhileMatchFilter::new, term(depth + 1));
    }
    return new Parsed(FilterForms.read(tokens), 1);
  }

  private Parsed wrap(UnaryOperator<Filter> wrapper, Parsed inner) {
    return new Parsed(wrapper.apply(inner.filter), checked(inner.height + 1));
  }

  private int checked(int depth) {
    if (depth > Filter.MAX_DEPTH) {
      throw tokens.error(
          tokens.position(), "Filters nest more than " + Filter.MAX_DEPTH + " deep.");
    }
    return depth;
  }
}

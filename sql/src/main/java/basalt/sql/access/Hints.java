package basalt.sql.access;

import java.util.List;

/** The words of a statement's hint comments. One that Basalt has no use for changes nothing. */
public record Hints(List<String> words) {
  public static final Hints NONE = new Hints(List.of());

  boolean allowsIndexes() {
    return allowsPushdown() && !words.contains("NO_INDEX");
  }

  /**
   * Without it, all rows are fetched and the query runs in one place. That is a way to check it.
   */
  boolean allowsPushdown() {
    return !words.contains("NO_PUSHDOWN");
  }

  boolean names(String index) {
    return words.contains("INDEX") && words.contains(index);
  }
}

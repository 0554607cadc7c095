package basalt.sql.syntax;

import basalt.sql.value.Refusal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * The numbers that a statement of Phoenix's gives its columns. Basalt checks them, and stores
 * names.
 */
final class ColumnNumbers {
  private static final long FIRST = 11;

  private final Map<String, NavigableSet<Long>> byFamily = new HashMap<>();

  void add(List<String> column, long number) {
    if (number < FIRST) {
      throw Refusal.BAD_COLUMN_NUMBER.exception("An ENCODED_QUALIFIER is %d or more.", FIRST);
    }
    if (!of(column.size() > 1 ? column.get(0) : "0").add(number)) {
      throw Refusal.REPEATED_COLUMN_NUMBER.exception(
          "Two columns of a family have the ENCODED_QUALIFIER %d.", number);
    }
  }

  void readCounters(Tokens tokens) {
    tokens.parenthesized(
        () -> {
          String family = tokens.string();
          tokens.expect("=");
          long next = tokens.integer();
          if (next < FIRST || of(family).ceiling(next) != null) {
            throw Refusal.BAD_COLUMN_NUMBER.exception(
                "A COLUMN_QUALIFIER_COUNTER is %d or more, and above the family's numbers.", FIRST);
          }
          return next;
        });
  }

  private NavigableSet<Long> of(String family) {
    return byFamily.computeIfAbsent(family, any -> new TreeSet<>());
  }
}

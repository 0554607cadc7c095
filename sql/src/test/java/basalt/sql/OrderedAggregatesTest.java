package basalt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OrderedAggregatesTest extends OnDatabase {
  @Test
  void theyAgreeWithSortedLists() {
    Random random = new Random(Long.getLong("seed", 25));
    sql.run("CREATE TABLE t (k INTEGER PRIMARY KEY, g INTEGER, v INTEGER) SALT_BUCKETS = 3");
    Map<Integer, List<Integer>> groups = new TreeMap<>();
    StringJoiner rows = new StringJoiner(", ", "UPSERT INTO t VALUES (-1, 0, NULL), ", "");
    for (int k = 0; k < 300; k++) {
      int group = Math.min(random.nextInt(12), random.nextInt(12));
      int value = random.nextInt(40) - 10;
      groups.computeIfAbsent(group, any -> new ArrayList<>()).add(value);
      rows.add("(%d, %d, %d)".formatted(k, group, value));
    }
    sql.run(rows.toString());
    for (int round = 0; round < 30; round++) {
      int percent = round < 2 ? 100 * round : random.nextInt(101);
      int n = 1 + random.nextInt(8);
      boolean descending = random.nextBoolean();
      String query =
          "SELECT PERCENTILE_DISC(%1$d / 100.0) %3$s, PERCENTILE_CONT(%1$d / 100.0) %3$s, NTH_VALUE(v, %2$d) %3$s, FIRST_VALUES(v, %2$d) %3$s, COUNT(DISTINCT v), COUNT(v) FROM t GROUP BY g ORDER BY g"
              .formatted(percent, n, "WITHIN GROUP (ORDER BY v " + (descending ? "DESC)" : "ASC)"));
      assertThat(sql.rows(query))
          .as(query)
          .isEqualTo(
              groups.values().stream()
                  .map(
                      values ->
                          values.stream()
                              .sorted(
                                  descending
                                      ? Comparator.reverseOrder()
                                      : Comparator.naturalOrder())
                              .toList())
                  .map(values -> expected(values, percent, n))
                  .toList());
    }
  }

  private static String expected(List<Integer> sorted, int percent, int n) {
    int count = sorted.size();
    int hundredths = Math.max(100, Math.min(100 * count, percent * count + 50));
    int before = sorted.get(hundredths / 100 - 1);
    int after = sorted.get(Math.min(count - 1, hundredths / 100));
    return Stream.of(
            sorted.get(Math.max(1, (percent * count + 99) / 100) - 1),
            BigDecimal.valueOf(100L * before + (long) (after - before) * (hundredths % 100), 2)
                .stripTrailingZeros()
                .toPlainString(),
            n <= count ? sorted.get(n - 1) : "NULL",
            sorted.subList(0, Math.min(n, count)),
            Set.copyOf(sorted).size(),
            count)
        .map(Object::toString)
        .collect(Collectors.joining("|"));
  }
}

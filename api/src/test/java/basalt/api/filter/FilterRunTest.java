package basalt.api.filter;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.CompareOperator;
import basalt.api.KeyRange;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilterRunTest {
  private static final byte[] ALPHABET = {0, 1, 2, (byte) 0xFF};

  /** A filter that keeps no count, and the plain test that it must equal. */
  private record Case(Filter filter, Predicate<Cell> keeps) {}

  @Test
  void seeksAndSkipsNeverChangeTheAnswer() {
    for (int seed = 0; seed < 4000; seed++) {
      Random random = new Random(seed);
      boolean reversed = random.nextBoolean();
      Comparator<Bytes> rowOrder = reversed ? Comparator.reverseOrder() : Comparator.naturalOrder();
      SortedSet<Cell> cells =
          new TreeSet<>(Comparator.comparing(Cell::row, rowOrder).thenComparing(Cell.ORDER_IN_ROW));
      for (int i = 0; i < 200; i++) {
        cells.add(
            new Cell(
                key(random, 1, 3),
                key(random, 1, 1),
                key(random, 0, 2),
                random.nextInt(4),
                CellType.PUT,
                key(random, 0, 1)));
      }
      Case sample = randomCase(random, 3);
      assertThat(new ListReader(sample.filter, reversed, List.copyOf(cells)).kept())
          .as("seed %d: %s", seed, sample.filter)
          .isEqualTo(cells.stream().filter(sample.keeps).toList());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void rowFiltersSeekPastMostRows(boolean reversed) {
    List<Cell> cells =
        IntStream.range(10_000, 20_000).mapToObj(i -> cell("" + i, "q", 1, "")).toList();
    Filter prefixes = FilterLanguage.parse("PrefixFilter('1234') OR PrefixFilter('1789')");
    Filter fuzzy =
        new FuzzyRowFilter(
            List.of(
                new FuzzyRowFilter.Template(
                    Bytes.of("1?555"), Bytes.wrap(new byte[] {0, 1, 0, 0, 0}))));
    Map.of(prefixes, 20, fuzzy, 10)
        .forEach(
            (filter, rows) -> {
              ListReader reader = new ListReader(filter, reversed, cells);
              assertThat(reader.kept()).hasSize(rows);
              assertThat(reader.judged()).isLessThan(100);
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          FirstKeyOnlyFilter()                                            | ra2x sa1y tb1x
          FirstKeyOnlyFilter() AND KeyOnlyFilter()                        | ra2 sa1 tb1
          ValueFilter(=, 'binary:y') AND FirstKeyOnlyFilter()             | ra1y sa1y
          FirstKeyOnlyFilter() AND ValueFilter(=, 'binary:y')             | sa1y
          PrefixFilter('s') AND KeyOnlyFilter() OR PrefixFilter('t')      | sa1 sb1 tb1x
          ColumnPaginationFilter(1, 1)                                    | rb2x sb1z
          ColumnPaginationFilter(1, 1) OR TimestampsFilter(1)             | ra1y rb2x sa1y sb1z tb1x
          ColumnCountGetFilter(1)                                         | ra2x
          PageFilter(1)                                                   | ra2x ra1y rb2x
          InclusiveStopFilter('s') AND ColumnPrefixFilter('b')            | rb2x sb1z
          SingleColumnValueFilter('f', 'a', =, 'binary:y')                | sa1y sb1z tb1x
          SingleColumnValueFilter('f', 'a', =, 'binary:y', true, false)   | ra2x ra1y rb2x sa1y sb1z
          SingleColumnValueExcludeFilter('f', 'a', =, 'binary:y')         | sb1z tb1x
          ColumnValueFilter('f', 'a', =, 'binary:y')                      | ra1y sa1y
          PrefixFilter('r') OR SingleColumnValueFilter('f','b',=,'binary:x') | ra2x ra1y rb2x tb1x
          DependentColumnFilter('f', 'b', true)                           | ra2x sa1y
          SKIP ValueFilter(!=, 'binary:y')                                | tb1x
          WHILE ValueFilter(!=, 'binary:z')                               | ra2x ra1y rb2x sa1y
          """)
  void filtersThatKeepState(String text, String expected) {
    List<Cell> cells =
        List.of(
            cell("r", "a", 2, "x"),
            cell("r", "a", 1, "y"),
            cell("r", "b", 2, "x"),
            cell("s", "a", 1, "y"),
            cell("s", "b", 1, "z"),
            cell("t", "b", 1, "x"));
    assertThat(new ListReader(FilterLanguage.parse(text), false, cells).kept())
        .map(cell -> "" + cell.row() + cell.qualifier() + cell.timestamp() + cell.value())
        .containsExactly(expected.split(" "));
  }

  private static Cell cell(String row, String qualifier, long timestamp, String value) {
    return new Cell(
        Bytes.of(row),
        Bytes.of("f"),
        Bytes.of(qualifier),
        timestamp,
        CellType.PUT,
        Bytes.of(value));
  }

  private static Bytes key(Random random, int least, int most) {
    byte[] key = new byte[random.nextInt(least, most + 1)];
    for (int i = 0; i < key.length; i++) {
      key[i] = ALPHABET[random.nextInt(ALPHABET.length)];
    }
    return Bytes.wrap(key);
  }

  private static Case randomCase(Random random, int depth) {
    Bytes a = key(random, 0, 2);
    Bytes b = key(random, 0, 2);
    Comparison atLeast = Comparison.of(CompareOperator.GREATER_OR_EQUAL, a);
    return switch (random.nextInt(depth == 0 ? 10 : 18)) {
      case 0 -> new Case(new PrefixFilter(a), cell -> cell.row().startsWith(a));
      case 1 -> new Case(new RowFilter(atLeast), cell -> cell.row().compareTo(a) >= 0);
      case 2 -> new Case(new FamilyFilter(atLeast), cell -> cell.family().compareTo(a) >= 0);
      case 3 -> new Case(new ValueFilter(atLeast), cell -> cell.value().compareTo(a) >= 0);
      case 4 ->
          new Case(
              new MultipleColumnPrefixFilter(List.of(a, b)),
              cell -> cell.qualifier().startsWith(a) || cell.qualifier().startsWith(b));
      case 5 ->
          new Case(
              new ColumnRangeFilter(a, false, b, true),
              cell -> cell.qualifier().compareTo(a) > 0 && cell.qualifier().compareTo(b) <= 0);
      case 6 -> {
        List<Long> stamps = random.longs(2, 0, 4).boxed().toList();
        yield new Case(
            new TimestampsFilter(stamps, random.nextBoolean()),
            cell -> stamps.contains(cell.timestamp()));
      }
      case 7 -> {
        List<KeyRange> ranges =
            Stream.generate(() -> new KeyRange(key(random, 0, 2), key(random, 0, 2)))
                .limit(3)
                .toList();
        yield new Case(
            new MultiRowRangeFilter(ranges),
            cell -> ranges.stream().anyMatch(range -> range.contains(cell.row())));
      }
      case 8, 9 -> {
        List<FuzzyRowFilter.Template> templates =
            Stream.generate(() -> template(random)).limit(random.nextInt(4)).toList();
        yield new Case(
            new FuzzyRowFilter(templates),
            cell -> templates.stream().anyMatch(template -> fits(template, cell.row())));
      }
      default -> randomList(random, depth);
    };
  }

  private static Case randomList(Random random, int depth) {
    List<Case> cases =
        Stream.generate(() -> randomCase(random, depth - 1)).limit(random.nextInt(1, 4)).toList();
    Filter[] members = cases.stream().map(Case::filter).toArray(Filter[]::new);
    return random.nextBoolean()
        ? new Case(
            FilterList.allOf(members),
            cell -> cases.stream().allMatch(member -> member.keeps.test(cell)))
        : new Case(
            FilterList.anyOf(members),
            cell -> cases.stream().anyMatch(member -> member.keeps.test(cell)));
  }

  private static FuzzyRowFilter.Template template(Random random) {
    Bytes key = key(random, 1, 3);
    byte[] mask = new byte[key.length()];
    mask[random.nextInt(mask.length)] = (byte) random.nextInt(2);
    return new FuzzyRowFilter.Template(key, Bytes.wrap(mask));
  }

  private static boolean fits(FuzzyRowFilter.Template template, Bytes row) {
    return IntStream.range(0, Math.min(row.length(), template.key().length()))
        .allMatch(
            i -> template.mask().array()[i] == 1 || template.key().array()[i] == row.array()[i]);
  }
}

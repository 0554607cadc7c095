package basalt.storage;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.CompareOperator;
import basalt.api.Durability;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Selection;
import basalt.api.TimeRange;
import basalt.api.Write;
import basalt.api.filter.ColumnPrefixFilter;
import basalt.api.filter.Comparison;
import basalt.api.filter.Filter;
import basalt.api.filter.FilterList;
import basalt.api.filter.FirstKeyOnlyFilter;
import basalt.api.filter.KeyOnlyFilter;
import basalt.api.filter.Operand;
import basalt.api.filter.QualifierFilter;
import basalt.api.filter.RowFilter;
import basalt.api.filter.SingleColumnValueFilter;
import basalt.api.filter.SkipFilter;
import basalt.api.filter.ValueFilter;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Random schemas, writes and reads. In a family with a version limit and the usual delete rules, it
 * deletes no single version and reads no time range: as in HBase, their results depend on whether
 * excess versions have been flushed away yet.
 */
final class Histories {
  private static final Bytes LIMITED = Bytes.of("limited");
  private static final List<Bytes> FAMILIES =
      List.of(Bytes.of("all"), LIMITED, Bytes.of("ordered"));

  private final Random random;
  private final int rowCount;
  private final int columnCount;
  private int lastValue;

  Histories(long seed) {
    random = new Random(seed);
    rowCount = 1 << random.nextInt(1, 8);
    columnCount = 1 << random.nextInt(1, 6);
  }

  /** Storage options vary with the seed. The answers must not. */
  TableSchema schema() {
    return TableSchema.of(
            "t",
            stored("all").with("VERSIONS", Integer.toString(Integer.MAX_VALUE)),
            stored("limited").with("VERSIONS", pick("1", "3")),
            stored("ordered")
                .with("VERSIONS", pick("1", "2", "4"))
                .with("NEW_VERSION_BEHAVIOR", "true"))
        .with("MEMSTORE_FLUSHSIZE", pick("2000", "20000", "1000000"));
  }

  private FamilySchema stored(String name) {
    return FamilySchema.of(name)
        .with("BLOCKSIZE", pick("1", "60", "400", "16384"))
        .with("COMPRESSION", pick("NONE", "NONE", "SNAPPY", "LZ4", "ZSTD", "GZ"))
        .with("BLOOMFILTER", pick("NONE", "ROW", "ROWCOL"))
        .with("BLOCKCACHE", pick("true", "false"))
        .with("IN_MEMORY", pick("true", "false"));
  }

  Bytes row() {
    int number = random.nextInt(rowCount);
    // Keys that are prefixes of others, and bytes that are negative when signed.
    return Bytes.wrap(
        Arrays.copyOf(new byte[] {(byte) (number / 3 * 37), 0, (byte) 0xFF}, 1 + number % 3));
  }

  Write write(long now, Durability durability) {
    Bytes row = row();
    return new Write(
        Stream.generate(() -> mutation(row, now).durability(durability).build())
            .limit(random.nextInt(6) == 0 ? 3 : 1)
            .toList(),
        List.of());
  }

  private Mutation.Builder mutation(Bytes row, long now) {
    if (random.nextInt(4) > 0) {
      Mutation.Builder put = Mutation.put(row);
      for (int i = random.nextInt(random.nextInt(10) == 0 ? 40 : 3); i >= 0; i--) {
        put.at(timestamp(now))
            .value(
                family(),
                qualifier(),
                Bytes.of("v" + ++lastValue + "-".repeat(random.nextInt(8) * random.nextInt(8))));
      }
      return put;
    }
    Mutation.Builder delete = Mutation.delete(row).at(timestamp(now));
    Bytes family = family();
    CellType type =
        family.equals(LIMITED)
            ? pick(CellType.DELETE_COLUMN, CellType.DELETE_FAMILY)
            : CellType.values()[random.nextInt(1, 5)];
    return random.nextInt(8) == 0
        ? delete
        : delete.marker(type, family, type.isFamilyMarker() ? Bytes.EMPTY : qualifier());
  }

  KeyRange range() {
    return new KeyRange(
        random.nextBoolean() ? Bytes.EMPTY : row(), random.nextBoolean() ? Bytes.EMPTY : row());
  }

  Selection selection(long now) {
    return selecting(now).build();
  }

  Selection filteredSelection(long now) {
    return selecting(now).filter(filter(2, random.nextInt(3) == 0)).build();
  }

  /** Draws one that remembers nothing of earlier rows. */
  private Filter filter(int depth, boolean onlyColumnTests) {
    if (depth > 0 && random.nextInt(3) == 0) {
      return new FilterList(
          pick(FilterList.Operator.values()),
          Stream.generate(() -> filter(depth - 1, onlyColumnTests))
              .limit(random.nextInt(1, 4))
              .toList());
    }
    Comparison ofValue =
        new Comparison(
            pick(CompareOperator.EQUAL, CompareOperator.NOT_EQUAL),
            new Operand.Substring(pick("1", "2-", "-----")));
    CompareOperator order = pick(CompareOperator.LESS, CompareOperator.GREATER_OR_EQUAL);
    return switch (onlyColumnTests ? 0 : random.nextInt(9)) {
      case 0 ->
          new SingleColumnValueFilter(
              family(), qualifier(), ofValue, random.nextBoolean(), random.nextBoolean());
      case 1, 2 -> new ValueFilter(ofValue);
      case 3 -> new QualifierFilter(Comparison.of(order, qualifier()));
      case 4 -> new KeyOnlyFilter(random.nextInt(3) == 0);
      case 5 -> new RowFilter(Comparison.of(order, row()));
      case 6 -> new ColumnPrefixFilter(qualifier());
      case 7 -> new SkipFilter(new ValueFilter(ofValue));
      default -> new FirstKeyOnlyFilter();
    };
  }

  private Selection.Builder selecting(long now) {
    Selection.Builder selection =
        Selection.builder()
            .versions(pick(1, 2, Integer.MAX_VALUE))
            .cacheBlocks(random.nextBoolean());
    for (int i = random.nextInt(-3, 5); i > 0; i--) {
      if (random.nextInt(4) == 0) {
        selection.family(family());
      } else {
        selection.column(family(), qualifier());
      }
    }
    if (random.nextInt(3) == 0) {
      long from = random.nextBoolean() ? 0 : now - random.nextInt(30);
      selection
          .timeRange(new TimeRange(from, Math.max(from, now - random.nextInt(-3, 20))))
          .timeRange(LIMITED, TimeRange.ALL);
    }
    if (random.nextInt(6) == 0) {
      selection.familyOffset(random.nextInt(3)).familyLimit(random.nextInt(1, 4));
    }
    return selection;
  }

  private long timestamp(long now) {
    return random.nextBoolean() ? Cell.LATEST : now - random.nextInt(-3, 25);
  }

  private Bytes family() {
    return FAMILIES.get(random.nextInt(FAMILIES.size()));
  }

  private Bytes qualifier() {
    int number = random.nextInt(columnCount);
    return number == 0 ? Bytes.EMPTY : Bytes.of("q" + number);
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}

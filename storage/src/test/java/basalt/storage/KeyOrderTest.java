package basalt.storage;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.schema.FamilySchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Searches and sorts go by a few bytes of each key first. These keys make those bytes tie. */
class KeyOrderTest {
  private static final byte[] LETTERS = {0, 0, 1, 'a', (byte) 0x80, (byte) 0xFF};
  private static final List<String> COLUMNS = List.of("a", "b", "c", "d");

  private final NavigableMap<Bytes, SortedMap<String, Bytes>> model = new TreeMap<>();
  private final List<Bytes> known = new ArrayList<>(List.of(Bytes.of("a long shared prefix")));

  @ParameterizedTest
  @CsvSource({"1, 1", "2, 100", "3, 1000", "4, 16384", "5, 16384"})
  void memtablesAndFilesFindWhatASortedMapDoes(long seed, String blockBytes) throws IOException {
    Random random = new Random(seed);
    try (TestTable table = TestTable.of(FamilySchema.of("f").with("BLOCKSIZE", blockBytes))) {
      table.alter(table.schema().with("DURABILITY", "SKIP_WAL"));
      for (int round = 0; round < 12; round++) {
        for (int i = 1 << random.nextInt(11); i > 0; i--) {
          write(table, random);
        }
        if (round % 3 == 2) {
          table.flush();
        }
        assertThat(valuesOf(table.scan(Scan.ALL))).isEqualTo(valuesOf(model));
        for (int i = 0; i < 30; i++) {
          compareAround(key(random), table);
        }
      }
    }
  }

  private void write(TestTable table, Random random) {
    Bytes row = key(random);
    Mutation.Builder put = Mutation.put(row);
    for (String column : COLUMNS.subList(random.nextInt(COLUMNS.size()), COLUMNS.size())) {
      Bytes value = Bytes.of(random.nextLong());
      put.value("f", column, value);
      model.computeIfAbsent(row, key -> new TreeMap<>()).put(column, value);
    }
    table.write(put);
    known.add(row);
  }

  private void compareAround(Bytes key, TestTable table) {
    assertThat(valuesOf(table.get(Get.of(key))))
        .isEqualTo(valuesOf(model.subMap(key, true, key, true)));
    Bytes end = model.tailMap(key).keySet().stream().skip(3).findFirst().orElse(Bytes.of("end"));
    if (key.compareTo(end) < 0) {
      KeyRange range = new KeyRange(key, end);
      NavigableMap<Bytes, SortedMap<String, Bytes>> rows = model.subMap(key, true, end, false);
      assertThat(valuesOf(table.scan(Scan.of(range)))).isEqualTo(valuesOf(rows));
      assertThat(valuesOf(table.scan(new Scan(range, true, Selection.ALL, Integer.MAX_VALUE))))
          .isEqualTo(valuesOf(rows.descendingMap()));
    }
  }

  /** Returns a known key, cut short or padded with zeros, and perhaps with other bytes after it. */
  private Bytes key(Random random) {
    byte[] stem = known.get(random.nextInt(known.size())).array();
    int kept = random.nextInt(50) == 0 ? 1 : Math.max(1, stem.length + random.nextInt(-6, 6));
    byte[] key = Arrays.copyOf(stem, kept + random.nextInt(3));
    for (int i = kept; i < key.length; i++) {
      key[i] = LETTERS[random.nextInt(LETTERS.length)];
    }
    return Bytes.wrap(key);
  }

  private static List<Bytes> valuesOf(List<Cell> cells) {
    return cells.stream().map(Cell::value).toList();
  }

  private static List<Bytes> valuesOf(Map<Bytes, SortedMap<String, Bytes>> rows) {
    return rows.values().stream().flatMap(row -> row.values().stream()).toList();
  }
}

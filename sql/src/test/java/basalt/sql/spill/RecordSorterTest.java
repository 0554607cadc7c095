package basalt.sql.spill;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.runtime.Budget;
import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordSorterTest {
  private static final int ENTRIES = 8_000;

  @ParameterizedTest
  @CsvSource({
    "1, 1000, 8000, true",
    "2, 1000, 3000, true",
    "3, 1000000000, 8000, false",
    "4, 1000000000, 100, false",
    "5, 1000000000, 1, false",
    "6, 1000000000, 0, false"
  })
  void givesTheFirstEntriesOfAStableSort(int seed, long memoryBytes, int limit, boolean spills) {
    Random random = new Random(seed);
    StatementMemory memory =
        new StatementMemory(Budget.alone(memoryBytes), Budget.alone(memoryBytes));
    List<Map.Entry<Bytes, Integer>> expected = new ArrayList<>();
    List<Map.Entry<Bytes, Integer>> found = new ArrayList<>();
    try (Workspace workspace = new Workspace(memory);
        RecordSorter sorter = new RecordSorter(workspace, limit, true)) {
      for (int i = 0; i < ENTRIES; i++) {
        Bytes key = randomKey(random);
        expected.add(Map.entry(key, i));
        Packer entry = new Packer().raw(key);
        if (sorter.wants(entry)) {
          // A few are so large that only two runs can be merged at once.
          int padding = i % 1000 == 0 ? 100_000 : i % 50 == 0 ? 5_000 : 0;
          sorter.add(entry.bytes(key).count(i).raw(new byte[padding], 0, padding), key.length());
        }
      }
      for (RecordSorter.Sorted sorted = sorter.sorted(); found.size() < limit && sorted.next(); ) {
        Unpacker payload = sorted.payload();
        Bytes key = payload.bytes();
        assertThat(sorted.isNewKey())
            .isEqualTo(found.isEmpty() || !found.get(found.size() - 1).getKey().equals(key));
        found.add(Map.entry(key, payload.count()));
      }
    }
    expected.sort(Map.Entry.comparingByKey());
    assertThat(found).isEqualTo(expected.subList(0, limit));
    assertThat(memory.spilledBytes() > 0).isEqualTo(spills);
    assertThat(memory.usedBytes()).isZero();
  }

  /** Many are equal, share a long prefix, or differ only in how many zeros they end with. */
  private static Bytes randomKey(Random random) {
    int prefixLength = 70 * random.nextInt(3);
    byte[] key = new byte[prefixLength + random.nextInt(7)];
    Arrays.fill(key, 0, prefixLength, (byte) (random.nextInt(2) * prefixLength));
    for (int at = prefixLength; at < key.length; at++) {
      key[at] = (byte) (random.nextInt(3) - 1);
    }
    return Bytes.wrap(key);
  }
}

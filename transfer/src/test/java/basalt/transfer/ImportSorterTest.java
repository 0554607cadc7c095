package basalt.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.sql.spill.SortEntry;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImportSorterTest {
  @ParameterizedTest
  @ValueSource(ints = {200, 5_000, 10_000_000})
  void sortsAsAStableSortDoes(int memoryBytes) {
    Random random = new Random(memoryBytes);
    List<Map.Entry<Bytes, Integer>> expected = new ArrayList<>();
    try (ImportSorter sorter = new ImportSorter(memoryBytes)) {
      for (int i = 0; i < 3000; i++) {
        byte[] key = new byte[1 + random.nextInt(12)];
        for (int at = 2; at < key.length; at++) {
          key[at] = (byte) (random.nextInt(3) - 1);
        }
        Map.Entry<Bytes, Integer> record = Map.entry(Bytes.wrap(key), i);
        expected.add(record);
        Encoder out = new Encoder();
        out.putBytes(record.getKey());
        out.putVarint(record.getValue());
        sorter.add(out);
      }
      expected.sort(Map.Entry.comparingByKey());
      for (int pass = 0; pass < 2; pass++) {
        List<Map.Entry<Bytes, Integer>> found = new ArrayList<>();
        ImportSorter.Cursor cursor = sorter.sorted();
        for (SortEntry entry = cursor.next(); entry != null; entry = cursor.next()) {
          Decoder in = new Decoder(entry.page(), entry.start(), entry.end());
          found.add(Map.entry(in.getBytes(), in.getSize()));
        }
        assertThat(found).isEqualTo(expected);
      }
    }
  }
}

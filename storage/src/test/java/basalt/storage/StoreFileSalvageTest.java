package basalt.storage;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Scan;
import basalt.api.schema.FamilySchema;
import basalt.storage.file.StoreFile;
import basalt.storage.file.StoreFileSalvage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Whatever is damaged in a store file, the salvage returns every cell outside the rows it names.
 */
class StoreFileSalvageTest {
  private TestTable table;
  private StoreFile file;
  private List<Cell> cells;

  @ParameterizedTest
  @CsvSource({"1, NONE", "2, LZ4", "3, NONE", "4, ZSTD"})
  void aFlippedBitCostsAtMostOneBlock(long seed, String codec) throws IOException {
    Random random = new Random(seed);
    fill(random, codec);
    byte[] sound = table.disk.content(file.path());
    int costless = 0;
    for (int round = 0; round < 150; round++) {
      // The indexes and the footer are a small part of the file, at its end.
      int offset =
          round % 3 == 0 ? sound.length - 1 - random.nextInt(200) : random.nextInt(sound.length);
      table.disk.setContent(file.path(), sound);
      table.disk.flipBit(file.path(), offset);
      int lost = salvageAndCountLost("seed " + seed + ", offset " + offset);
      assertThat(lost).as("offset %d", offset).isLessThan(40);
      costless += lost == 0 ? 1 : 0;
    }
    assertThat(costless).as("damage to an index or the footer").isGreaterThan(50);
  }

  @Test
  void aFileThatIsCutShortKeepsItsStartAndOneThatIsMissingLosesAll() throws IOException {
    Random random = new Random(5);
    fill(random, "NONE");
    byte[] sound = table.disk.content(file.path());
    for (int round = 0; round < 40; round++) {
      int length = random.nextInt(sound.length);
      table.disk.setContent(file.path(), Arrays.copyOf(sound, length));
      assertThat(1 - 1.0 * salvageAndCountLost("cut at " + length) / cells.size())
          .isGreaterThan(1.0 * length / sound.length - 0.1);
    }
    table.disk.delete(file.path());
    assertThat(salvageAndCountLost("missing")).isEqualTo(cells.size());
  }

  /** Rows span blocks, some values have pages of their own, and there are several partitions. */
  private void fill(Random random, String codec) throws IOException {
    table = TestTable.of(FamilySchema.of("f").with("BLOCKSIZE", "150").with("COMPRESSION", codec));
    for (int row = 0; row < 400; row++) {
      Mutation.Builder put = Mutation.put(Bytes.of("row%04d".formatted(row)));
      for (int column = random.nextInt(random.nextInt(10) == 0 ? 30 : 3); column >= 0; column--) {
        put.value(
            "f", "q" + column, Bytes.of("v".repeat(random.nextInt(20) == 0 ? 400 : 20) + row));
      }
      table.write(put);
    }
    table.flush();
    table.compact(true);
    file = table.engine.storeFiles().get(0);
    cells = table.scan(Scan.ALL);
  }

  private int salvageAndCountLost(String what) throws IOException {
    List<Cell> found = new ArrayList<>();
    List<KeyRange> lost =
        StoreFileSalvage.read(
            table.disk,
            file.path(),
            file.sizeBytes(),
            file.summary(),
            cell -> {
              cell.family = Bytes.of("f");
              found.add(cell.toCell());
            });
    Set<Cell> kept = Set.copyOf(found);
    assertThat(found).as(what).isEqualTo(cells.stream().filter(kept::contains).toList());
    Set<Bytes> hurt =
        cells.stream()
            .filter(cell -> !kept.contains(cell))
            .map(Cell::row)
            .collect(Collectors.toSet());
    assertThat(
            cells.stream()
                .map(Cell::row)
                .filter(row -> lost.stream().anyMatch(rows -> rows.contains(row)))
                .collect(Collectors.toSet()))
        .as("%s: exactly the rows that lost cells", what)
        .isEqualTo(hurt);
    return cells.size() - found.size();
  }
}

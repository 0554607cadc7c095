package basalt.storage;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Mutation;
import basalt.api.Scan;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.storage.io.ForgetfulDisk;
import basalt.storage.region.Region;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files do not pile up until writers must stop. */
class BacklogTest {
  private static final Bytes ROW = Bytes.of("row");

  private final Map<String, String> model = new TreeMap<>();

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void flushesDuringALongMergeAreMergedBesideIt(long seed) throws IOException {
    Random random = new Random(seed);
    try (TestTable table =
        new TestTable(
            seed,
            new ForgetfulDisk(seed),
            TestTable.SMALL,
            TableSchema.of("t", FamilySchema.of("f")))) {
      for (int file = 0; file < 3; file++) {
        addFile(table, random);
      }
      List<Integer> counts = new ArrayList<>();
      table.disk.beforeNextStoreFile(
          () -> {
            for (int file = 0; file < 100; file++) {
              addFile(table, random);
              table.workers.settle();
              counts.add(table.regionOf(ROW).stats().files());
            }
          });
      table.compact(true);
      assertThat(counts).hasSize(100).allMatch(count -> count < 20).contains(19);
      assertHoldsModel(table);

      table.sweep();
      table.cutPower();
      assertHoldsModel(table);
    }
  }

  @Test
  void aRegionGivesUpItsThreadAfterEachMerge() throws IOException {
    try (TestTable table = TestTable.of(FamilySchema.of("f"))) {
      addUnmergedFiles(table, 19);
      Region region = table.regionOf(ROW);
      region.maintain(false);
      table.workers.runOne();
      assertThat(region.stats().files()).isEqualTo(4);
      table.workers.settle();
      assertThat(region.stats().files()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @CsvSource({"24, 0", "36, 0.5", "48, 1"})
  void pressureRisesWithEachFileOverTwentyFour(int files, double pressure) throws IOException {
    try (TestTable table = TestTable.of(FamilySchema.of("f"))) {
      addUnmergedFiles(table, files);
      Region region = table.regionOf(ROW);
      assertThat(region.pressure()).isEqualTo(pressure);
      table.idle(5);
      assertThat(region.pressure()).isZero();
      assertHoldsModel(table);
    }
  }

  private void addUnmergedFiles(TestTable table, int count) {
    Random random = new Random(1);
    table.engine.setCompactionsEnabled(false);
    for (int file = 0; file < count; file++) {
      addFile(table, random);
    }
    table.engine.setCompactionsEnabled(true);
  }

  private void addFile(TestTable table, Random random) {
    for (int i = 0; i < 5; i++) {
      String row = "row" + random.nextInt(100);
      if (random.nextInt(3) == 0) {
        table.write(Mutation.delete(Bytes.of(row)));
        model.remove(row);
      } else {
        model.put(row, "value" + random.nextInt());
        table.put(row, "f", "q", model.get(row));
      }
    }
    table.flush();
  }

  private void assertHoldsModel(TestTable table) {
    assertThat(
            table.scan(Scan.ALL).stream()
                .collect(
                    Collectors.toMap(cell -> cell.row().toText(), cell -> cell.value().toText())))
        .isEqualTo(model);
  }
}

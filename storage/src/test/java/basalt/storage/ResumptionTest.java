package basalt.storage;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Scan;
import basalt.api.schema.FamilySchema;
import basalt.storage.region.Region;
import basalt.storage.view.RegionRead;
import basalt.storage.view.Resumption;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A scan that is opened again sees what it saw, or says that it cannot. It never mixes the two. */
class ResumptionTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anOpenRowIsAsItWasOrTheScanFails(boolean holdsVersions) throws IOException {
    int served = 0;
    for (long seed = 0; seed < Long.getLong("seeds", 200); seed++) {
      Random random = new Random(seed);
      TestTable table =
          TestTable.of(
              FamilySchema.of("f")
                  .with("VERSIONS", "" + (1 + random.nextInt(2)))
                  .with("BLOCKSIZE", "60"));
      for (int i = 0; i < 20; i++) {
        change(table, random, true);
      }
      Region region = table.regionOf(Bytes.of("r"));
      if (holdsVersions) {
        region.holds().acquire();
        table.engine.setCompactionsEnabled(false);
      }
      Bytes row = Bytes.of("r" + random.nextInt(3));
      Scan scan = Scan.of(new KeyRange(row, Bytes.EMPTY));
      RegionRead first = region.scan(scan, true);
      Resumption resumption = new Resumption(first.readPoint(), row);
      List<Cell> before = TestTable.drain(first);
      boolean compacts = !holdsVersions;
      for (int i = random.nextInt(holdsVersions ? 4 : 10); i > 0; i--) {
        change(table, random, compacts);
      }
      if (random.nextBoolean()) {
        table.restart();
      }
      try {
        List<Cell> after = TestTable.drain(table.regionOf(row).resume(scan, resumption));
        Predicate<Cell> isPromised = cell -> holdsVersions || cell.row().equals(row);
        assertThat(after.stream().filter(isPromised))
            .as("seed %d", seed)
            .containsExactlyElementsOf(before.stream().filter(isPromised).toList());
        served++;
      } catch (BasaltException e) {
        assertThat(e).as("seed %d", seed).hasMessageContaining("was interrupted in row");
        assertThat(holdsVersions).as("seed %d", seed).isFalse();
      }
    }
    assertThat(served).isGreaterThan(50);
  }

  private static void change(TestTable table, Random random, boolean compacts) {
    table.clock.advance(1);
    Bytes row = Bytes.of("r" + random.nextInt(3));
    switch (random.nextInt(8)) {
      case 0 -> table.write(Mutation.delete(row));
      case 1 -> table.flush();
      case 2 -> {
        if (compacts) {
          table.flush();
          table.compact(random.nextBoolean());
        }
      }
      default -> {
        Mutation.Builder put = Mutation.put(row);
        Bytes value =
            Bytes.of(("v" + random.nextInt(1000)).repeat(random.nextInt(5) == 0 ? 40 : 1));
        random.ints(3, 0, 5).forEach(column -> put.value("f", "q" + column, value));
        table.write(put);
      }
    }
    table.workers.settle();
  }
}

package basalt.storage;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Durability;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Write;
import basalt.api.filter.RowSieve;
import basalt.api.schema.TableSchema;
import basalt.storage.io.ForgetfulDisk;
import basalt.storage.region.Region;
import basalt.storage.view.RegionRead;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random histories give the same answers on the engine as on {@link Model}. */
class EngineModelTest {
  private static final int STEPS = 400;

  /** {@code -Dseeds=N} runs more. A failure names its seed. */
  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 120));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void answersAsTheModelDoes(long seed) throws IOException {
    Histories histories = new Histories(seed);
    Random random = new Random(~seed);
    TableSchema schema = histories.schema();
    Model model = new Model(schema);
    try (TestTable table = new TestTable(seed, new ForgetfulDisk(seed), TestTable.SMALL, schema)) {
      Map<RegionRead, List<Cell>> openScans = new LinkedHashMap<>();
      for (int step = 0; step < STEPS; step++) {
        long now = table.clock.millis();
        String where = "seed " + seed + ", step " + step;
        int choice = random.nextInt(100);
        if (choice < 50) {
          Write write = histories.write(now, Durability.SYNC_WAL);
          table.write(write);
          model.apply(write, now);
        } else if (choice < 65) {
          Get get = new Get(histories.row(), histories.selection(now));
          assertThat(table.get(get)).as("%s: %s", where, get).isEqualTo(model.get(get));
        } else if (choice < 78) {
          Scan scan =
              new Scan(
                  histories.range(),
                  random.nextBoolean(),
                  histories.selection(now),
                  Integer.MAX_VALUE);
          assertThat(table.scan(scan)).as("%s: %s", where, scan).isEqualTo(model.scan(scan));
        } else if (choice < 80) {
          Region region = table.regionOf(histories.row());
          Scan scan =
              new Scan(
                  region.info().range(),
                  random.nextBoolean(),
                  histories.selection(now),
                  Integer.MAX_VALUE);
          RegionRead read = region.scan(scan, true);
          read.reader().hasMoreRows();
          openScans.put(read, model.scan(scan));
        } else if (choice < 97) {
          disturb(table, model, histories, random);
        } else {
          finish(openScans, where);
          if (random.nextBoolean()) {
            table.restart();
          } else {
            table.cutPower();
          }
        }
      }
      finish(openScans, "seed " + seed);
      assertThat(table.scan(Scan.ALL)).isEqualTo(model.scan(Scan.ALL));
    }
  }

  /** The model of a filter shows it each cell in turn. */
  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void filtersKeepWhatTheyWouldOfTheUnfilteredCells(long seed) throws IOException {
    Histories histories = new Histories(seed);
    Random random = new Random(~seed);
    TableSchema schema = histories.schema();
    Model model = new Model(schema);
    try (TestTable table = new TestTable(seed, new ForgetfulDisk(seed), TestTable.SMALL, schema)) {
      for (int step = 0; step < STEPS; step++) {
        long now = table.clock.millis();
        int choice = random.nextInt(100);
        if (choice < 65) {
          Write write = histories.write(now, Durability.SYNC_WAL);
          table.write(write);
          model.apply(write, now);
        } else if (choice < 92) {
          Scan scan =
              new Scan(
                  histories.range(),
                  random.nextBoolean(),
                  histories.filteredSelection(now),
                  Integer.MAX_VALUE);
          assertThat(table.scan(scan))
              .as("seed %d, step %d: %s", seed, step, scan)
              .isEqualTo(sifted(model, scan));
        } else {
          disturb(table, model, histories, random);
        }
      }
    }
  }

  private static List<Cell> sifted(Model model, Scan scan) {
    Selection selection = scan.selection();
    RowSieve sieve = new RowSieve(selection, selection.filter(), scan.reversed());
    return model
        .scan(
            new Scan(
                scan.range(), scan.reversed(), RowSieve.unfiltered(selection), Integer.MAX_VALUE))
        .stream()
        .collect(Collectors.groupingBy(Cell::row, LinkedHashMap::new, Collectors.toList()))
        .entrySet()
        .stream()
        .flatMap(row -> sieve.sift(new Row(row.getKey(), row.getValue())).cells().stream())
        .toList();
  }

  private static void finish(Map<RegionRead, List<Cell>> openScans, String where) {
    openScans.forEach(
        (read, expected) ->
            assertThat(TestTable.drain(read))
                .as("%s: a scan sees the moment it began", where)
                .isEqualTo(expected));
    openScans.clear();
  }

  private static void disturb(TestTable table, Model model, Histories histories, Random random)
      throws IOException {
    Bytes row = histories.row();
    RegionInfo region = table.regionOf(row).info();
    switch (random.nextInt(17)) {
      case 0, 1, 2, 3 -> table.flush();
      case 4 -> table.compact(false);
      case 5 -> {
        table.flush();
        table.compact(true);
        model.purge();
      }
      case 6 -> {
        Bytes key = table.regionOf(row).splitPoint().orElse(row);
        assertThat(region.range().contains(key)).isTrue();
        if (!key.equals(region.range().start())) {
          table.replace(
              List.of(region),
              List.of(
                  new KeyRange(region.range().start(), key),
                  new KeyRange(key, region.range().end())));
        }
      }
      case 7 -> {
        if (!region.range().end().isEmpty()) {
          RegionInfo next = table.regionOf(region.range().end()).info();
          table.replace(
              List.of(region, next),
              List.of(new KeyRange(region.range().start(), next.range().end())));
        }
      }
      case 8, 9 -> table.sweep();
      case 10, 11 -> table.idle(5);
      default -> table.clock.advance(random.nextInt(4));
    }
  }
}

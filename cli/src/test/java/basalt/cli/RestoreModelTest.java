package basalt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Mutation;
import basalt.api.RegionInfo;
import basalt.api.Row;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.admin.RegionLocation;
import basalt.api.index.IndexScan;
import basalt.api.index.IndexSchema;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.storage.bulk.PackedRows;
import basalt.storage.io.Disk;
import basalt.storage.io.LocalDisk;
import basalt.transfer.BulkLoad;
import basalt.transfer.Progress;
import basalt.transfer.backup.ContinuousBackup;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A table changes at random while its backup dies and is started again. It is then restored to
 * several moments, and must be what it was at each. {@code -Drestore.seeds} runs more.
 */
class RestoreModelTest {
  private static final TableName NAME = TableName.of("t");
  private static final IndexSchema.Column INDEXED = IndexSchema.Column.of("f", "q0");
  private static final int MOMENTS = 5;

  /** Enough that none is dropped: when that happens depends on flushes. */
  private static final String VERSIONS = "10000";

  @TempDir Path folder;
  private final List<String> families = new ArrayList<>(List.of("f"));
  private BackedUpNode node;
  private Random random;

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Long.getLong("restore.seeds", 1));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void aTableIsRestoredAsItWas(long seed) throws Exception {
    random = new Random(seed);
    try (BackedUpNode opened = new BackedUpNode(folder)) {
      node = opened;
      // A major compaction would bring back puts that a marker with a later timestamp hides.
      TableSchema schema =
          TableSchema.of("t", FamilySchema.of("f").with("VERSIONS", VERSIONS))
              .with("COMPACTION_ENABLED", "false");
      node.admin.createTable(seed % 2 == 1 ? schema.with("SALT_BUCKETS", "3") : schema, List.of());
      node.admin.createIndex(
          NAME,
          seed % 4 < 2 ? IndexSchema.on("i", INDEXED) : IndexSchema.on("i", INDEXED).asLocal());
      FutureTask<String> first = inThread(() -> node.catchUp(0, "t"));
      while (!first.isDone()) {
        write();
      }
      assertThat(first.get()).contains("Turned on the change stream of table t");

      AtomicBoolean isOver = new AtomicBoolean();
      FutureTask<Integer> deaths = inThread(() -> backUpAndDie(new Random(seed), isOver));
      Map<Long, List<Cell>> past = new TreeMap<>();
      for (int moment = 0; moment < MOMENTS; moment++) {
        for (int event = 0; event < 3; event++) {
          reshape();
          IntStream.range(0, 25).forEach(any -> write());
        }
        past.put(node.moment("t"), node.cells("t"));
      }
      isOver.set(true);
      assertThat(deaths.get()).isPositive();
      node.catchUp(0, "t");

      Commands.execute(0, "verify", node.backups);
      past.forEach(this::checkRestore);
      assertThat(node.admin.snapshots()).isEmpty();
      assertThat(node.admin.tables()).hasSize(2 + MOMENTS);
    }
  }

  private void checkRestore(long millis, List<Cell> expected) {
    String copy = "t" + millis;
    node.run(0, "restore", "t", node.backups, "--to", millis, "--table", copy);
    assertThat(node.cells(copy)).isEqualTo(expected);
    assertThat(node.database.table(copy).scan(IndexScan.of("i")).stream().map(Row::key))
        .containsExactlyInAnyOrderElementsOf(
            expected.stream()
                .filter(
                    cell ->
                        cell.family().equals(INDEXED.family())
                            && cell.qualifier().equals(INDEXED.qualifier()))
                .map(Cell::row)
                .distinct()
                .toList());
  }

  private static <T> FutureTask<T> inThread(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    new Thread(task).start();
    return task;
  }

  /** Returns how often it died. */
  private int backUpAndDie(Random fate, AtomicBoolean isOver) throws IOException {
    int deaths = 0;
    while (deaths == 0 || !isOver.get()) {
      var plan =
          new ContinuousBackup.Plan(
              Set.of(NAME),
              Optional.empty(),
              Duration.ofMillis(1),
              Optional.of(Instant.now().plusMillis(1)));
      try (Disk disk = LocalDisk.open(node.backups)) {
        ContinuousBackup.run(
            node.database, dyingAfter(fate.nextInt(60), disk), plan, new Progress(note -> {}));
      } catch (IOException e) {
        assertThat(e).hasMessage("killed");
        deaths++;
      }
    }
    return deaths;
  }

  /** After so many changes of files it takes no more, as if the process were gone. */
  private static Disk dyingAfter(int changes, Disk disk) {
    AtomicInteger left = new AtomicInteger(changes);
    return (Disk)
        Proxy.newProxyInstance(
            Disk.class.getClassLoader(),
            new Class<?>[] {Disk.class},
            (proxy, method, arguments) -> {
              if (method.getName().matches("create|rename|delete") && left.getAndDecrement() <= 0) {
                throw new IOException("killed");
              }
              try {
                return method.invoke(disk, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  private Bytes row() {
    return Bytes.of("r" + random.nextInt(30));
  }

  /** Sends a few writes to one row together, so that they share a millisecond. */
  private void write() {
    Bytes row = row();
    List<Write> writes =
        Stream.generate(() -> Write.of(mutation(row).build()))
            .limit(1 + random.nextInt(3))
            .toList();
    node.database.table(NAME).writeAll(writes).forEach(BasaltException::await);
  }

  private Mutation.Builder mutation(Bytes row) {
    String family = families.get(random.nextInt(families.size()));
    String column = "q" + random.nextInt(3);
    Bytes value = Bytes.of("v" + random.nextInt(1000));
    return switch (random.nextInt(14)) {
      case 0 -> Mutation.delete(row);
      case 1 -> Mutation.delete(row).family(family);
      case 2 -> Mutation.delete(row).column(family, column);
      case 3 ->
          Mutation.delete(row).marker(CellType.DELETE_VERSION, Bytes.of(family), Bytes.of(column));
      case 4 -> Mutation.delete(row).at(random.nextInt(5)).column(family, column);
      case 5, 6 -> Mutation.put(row).at(random.nextInt(10)).value(family, column, value);
      case 7 -> Mutation.increment(row).value(family, "counter", Bytes.of(3L));
      case 8 -> Mutation.append(row).value(family, column, value);
      case 9 -> Mutation.put(row).ttl(Duration.ofHours(1)).value(family, column, value);
      default -> Mutation.put(row).value(family, column, value);
    };
  }

  private void reshape() throws IOException {
    List<RegionInfo> regions =
        node.admin.regions(NAME).stream().map(RegionLocation::region).toList();
    int index = random.nextInt(regions.size());
    RegionInfo region = regions.get(index);
    switch (random.nextInt(9)) {
      case 0, 1, 2 -> {
        Bytes row = row();
        if (region.range().contains(row) && !row.equals(region.range().start())) {
          node.admin.split(region, Optional.of(row));
        }
      }
      case 3 -> {
        if (!region.range().end().isEmpty()) {
          node.admin.merge(regions.subList(index, index + 2));
        }
      }
      case 4 -> node.admin.truncateRegion(region);
      case 5 -> {
        node.admin.disableTable(NAME);
        node.admin.truncateTable(NAME, random.nextBoolean());
      }
      case 6 -> {
        families.add("g" + families.size());
        node.admin.addFamily(
            NAME, FamilySchema.of(families.get(families.size() - 1)).with("VERSIONS", VERSIONS));
      }
      default -> {
        Bytes row = row();
        Cell cell =
            new Cell(
                row,
                INDEXED.family(),
                INDEXED.qualifier(),
                random.nextBoolean() ? Cell.LATEST : 7,
                CellType.PUT,
                Bytes.of("loaded"));
        BulkLoad.run(
            node.database,
            NAME,
            new Progress(note -> {}),
            load -> {
              PackedRows.write(load.next(row), row, List.of(cell));
              return true;
            });
      }
    }
  }
}

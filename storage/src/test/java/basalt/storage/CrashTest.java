package basalt.storage;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Durability;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.Nonce;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.storage.io.ForgetfulDisk;
import basalt.storage.region.Region;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * One history is run again and again, with a fault at each I/O operation in turn. Afterwards the
 * table must hold the acknowledged writes, each other write wholly or not at all, and nothing else.
 */
class CrashTest {
  private static final int WRITES = 60;
  private static final Selection EVERY_VERSION =
      Selection.builder().versions(Integer.MAX_VALUE).build();
  private static final TableSchema SCHEMA =
      TableSchema.of(
              "t",
              FamilySchema.of("a").with("VERSIONS", "1000").with("BLOCKSIZE", "200"),
              FamilySchema.of("b").with("VERSIONS", "1000"))
          .with("MEMSTORE_FLUSHSIZE", "5000");

  enum Fault {
    POWER_CUT,
    ONE_FAILED_OPERATION,
    FULL_DISK
  }

  static Stream<Object[]> cases() {
    return LongStream.range(0, Long.getLong("seeds", 6))
        .boxed()
        .flatMap(seed -> Arrays.stream(Fault.values()).map(fault -> new Object[] {fault, seed}));
  }

  @ParameterizedTest(name = "{0}, seed {1}")
  @MethodSource("cases")
  void losesNoAcknowledgedWrite(Fault fault, long seed) throws IOException {
    long operations = new Run(seed).perform(fault, Integer.MAX_VALUE);
    assertThat(operations).isGreaterThan(WRITES);
    for (int point = 0; point < operations; point++) {
      try {
        new Run(seed).perform(fault, point);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError(fault + " at operation " + point + " of seed " + seed, e);
      }
    }
  }

  private static final class Run {
    private final Random random;
    private final TestTable table;
    private final boolean mixesInAsync;

    /** Write number n stores version n of two columns. Refused ones are absent. */
    private final NavigableMap<Long, CompletableFuture<WriteResult>> answers = new TreeMap<>();

    private final Set<Long> synced = new HashSet<>();

    Run(long seed) throws IOException {
      random = new Random(seed);
      mixesInAsync = seed % 2 == 1;
      ForgetfulDisk disk =
          seed % 3 == 2 ? new ForgetfulDisk(seed).appendOnly() : new ForgetfulDisk(seed);
      table = new TestTable(seed, disk, TestTable.SMALL, SCHEMA, "r2");
    }

    /** Returns how many operations the history took. */
    long perform(Fault fault, int point) throws IOException {
      long before = table.disk.operations();
      switch (fault) {
        case POWER_CUT -> table.disk.losePowerAfter(point);
        case ONE_FAILED_OPERATION -> table.disk.failOnceAfter(point);
        case FULL_DISK -> table.disk.limitFreeBytes(point * 61L);
      }
      for (long number = 1; number <= WRITES && !table.disk.hasLostPower(); number++) {
        submit(number);
        doBackgroundWork();
      }
      table.workers.settle();
      long operations = table.disk.operations() - before;
      assertThat(stored())
          .as("readers see the acknowledged writes, and only those")
          .isEqualTo(acknowledged());
      if (fault != Fault.POWER_CUT) {
        table.disk.failOnceAfter(Integer.MAX_VALUE);
        table.disk.limitFreeBytes(Long.MAX_VALUE);
        table.idle(10);
        table.write(write(WRITES + 1, Durability.SYNC_WAL));
        answers.put(WRITES + 1L, CompletableFuture.completedFuture(WriteResult.APPLIED));
        synced.add(WRITES + 1L);
      }
      recover();
      verify(fault);
      return operations;
    }

    private void submit(long number) {
      Durability durability =
          mixesInAsync && random.nextInt(5) > 0 ? Durability.ASYNC_WAL : Durability.SYNC_WAL;
      try {
        answers.put(number, table.submit(write(number, durability), Nonce.NONE));
      } catch (BasaltException e) {
        assertThat(e.code()).isEqualTo(ErrorCode.UNAVAILABLE);
      }
      if (durability == Durability.SYNC_WAL) {
        synced.add(number);
      }
    }

    private Write write(long number, Durability durability) {
      Bytes value = Bytes.of("v".repeat(random.nextInt(150)));
      return Write.of(
          Mutation.put(Bytes.of("r" + random.nextInt(4)))
              .at(number)
              .value("a", "q", value)
              .value("b", "q", value)
              .durability(durability)
              .build());
    }

    private void doBackgroundWork() {
      for (int i = random.nextInt(4); i > 0; i--) {
        table.workers.runOne();
      }
      switch (random.nextInt(12)) {
        case 0 -> table.regionOf(Bytes.of("r" + random.nextInt(4))).requestFlush();
        case 1 ->
            table.regionOf(Bytes.of("r" + random.nextInt(4))).compact(null, random.nextBoolean());
        case 2 -> sweep();
        case 3, 4, 5, 6, 7 -> table.workers.tick();
        default -> {}
      }
    }

    private void sweep() {
      try {
        table.sweep();
      } catch (IOException e) {
        assertThat(e.getMessage()).matches("The power is off|Input/output error");
      }
    }

    /** Recovery is cut short too, once. */
    private void recover() throws IOException {
      table.disk = table.disk.reboot();
      table.disk.losePowerAfter(random.nextInt(12));
      try {
        table.open();
        table.engine.regions().forEach(Region::requestFlush);
        table.idle(5);
        sweep();
      } catch (BasaltException e) {
        assertThat(e).hasMessageContaining("power is off");
        assertThat(table.disk.hasLostPower()).isTrue();
      }
      table.cutPower();
    }

    private void verify(Fault fault) throws IOException {
      NavigableSet<Long> stored = stored();
      NavigableSet<Long> acknowledged = acknowledged();
      long lastSynced =
          acknowledged.stream().filter(synced::contains).max(Long::compare).orElse(0L);
      long lastSurvivor = Math.max(lastSynced, stored.isEmpty() ? 0 : stored.last());
      assertThat(stored)
          .as("a prefix that reaches the last synced write")
          .containsAll(acknowledged.headSet(lastSurvivor, true))
          .isSubsetOf(answers.keySet());
      if (fault != Fault.POWER_CUT) {
        assertThat(stored)
            .as("writes that failed before the log resumed stay failed")
            .isEqualTo(acknowledged);
      }
      table.flush();
      table.idle(5);
      table.compact(true);
      table.sweep();
      assertThat(stored()).isEqualTo(stored);
      assertThat(table.files(".store"))
          .as("no orphans")
          .hasSize(
              table.engine.regions().stream().mapToInt(region -> region.stats().files()).sum());
      table.close();
    }

    private NavigableSet<Long> acknowledged() {
      return answers.keySet().stream()
          .filter(number -> !answers.get(number).isCompletedExceptionally())
          .collect(Collectors.toCollection(TreeSet::new));
    }

    private NavigableSet<Long> stored() {
      Map<Bytes, List<Long>> byFamily =
          table.scan(Scan.ALL.select(EVERY_VERSION)).stream()
              .collect(
                  Collectors.groupingBy(
                      Cell::family, Collectors.mapping(Cell::timestamp, Collectors.toList())));
      assertThat(byFamily.get(Bytes.of("a")))
          .as("no row is half there")
          .isEqualTo(byFamily.get(Bytes.of("b")));
      return new TreeSet<>(byFamily.getOrDefault(Bytes.of("a"), List.of()));
    }
  }
}

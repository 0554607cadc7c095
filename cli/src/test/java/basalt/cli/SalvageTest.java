package basalt.cli;

import static basalt.cli.Commands.copy;
import static basalt.cli.Commands.files;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Database;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Scan;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.Snapshot;
import basalt.api.index.IndexScan;
import basalt.api.index.IndexSchema;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Damages the folder of a killed server. Damage stops only what needs those bytes, and the salvage
 * names what is lost, deletes nothing, and serves the rest.
 */
class SalvageTest {
  private static final int ROWS = 60;
  private static final List<String> TABLES = List.of("flushed", "idle", "logged", "other", "clone");
  private static final Pattern RANGE =
      Pattern.compile(
          "rows (?:from the first|(from|after) '(\\w+)') (?:to the last|(through|and before)"
              + " '(\\w+)')");

  @TempDir static Path killed;
  @TempDir Path folder;
  private Commands commands;

  @BeforeAll
  static void runAndKill(@TempDir Path running) {
    new Commands(running)
        .with(
            database -> {
              Admin admin = database.admin();
              for (String table : List.of("idle", "flushed", "logged", "other", "last")) {
                admin.createTable(
                    TableSchema.of(table, FamilySchema.of("f").with("BLOCKSIZE", "200")),
                    table.equals("flushed") ? List.of(key(30)) : List.of());
              }
              TableName flushed = TableName.of("flushed");
              IndexSchema.Column column = IndexSchema.Column.of("f", "q");
              admin.createIndex(flushed, IndexSchema.on("global", column));
              admin.createIndex(flushed, IndexSchema.on("local", column).asLocal());
              List.of("global", "local").forEach(index -> admin.awaitIndex(flushed, index));
              fill(database, "idle", "flushed");
              admin.takeSnapshot(Snapshot.of("taken", flushed));
              admin.takeSnapshot(Snapshot.of("source", TableName.of("idle")));
              admin.cloneSnapshot("source", TableName.of("clone"));
              admin.deleteSnapshot("source");
              fill(database, "logged", "other");
              // The indexes log their confirmations in the background.
              awaitRest(running);
              admin.flush(admin.regions(flushed).stream().map(RegionLocation::region).toList());
              admin.sweep();
              database.table("last").write(Mutation.put(key(0)).value("f", "q", key(0)));
              awaitRest(running);
              copy(running, killed);
            });
  }

  /** Returns once no file changes its name any more. Each seal of the log renames its mark. */
  private static void awaitRest(Path running) {
    AtomicReference<List<Path>> seen = new AtomicReference<>(List.of());
    await()
        .ignoreExceptionsInstanceOf(UncheckedIOException.class)
        .during(Duration.ofSeconds(3))
        .atMost(Duration.ofMinutes(1))
        .until(() -> seen.getAndSet(files(running, "")).equals(seen.get()));
  }

  @BeforeEach
  void takeCopy() {
    copy(killed, folder);
    commands = new Commands(folder);
  }

  @Test
  void aSoundFolderHasLostNothing() {
    assertThat(commands.succeed("salvage")).contains("Nothing is lost.");
    assertThat(commands.run(1, "salvage", "nowhere")).contains("does not exist");
  }

  @ParameterizedTest
  @ValueSource(strings = {".manifest", ".copy", ".change", ".catalog", ".mark"})
  void oneCopyOfEverySmallFileIsEnough(String suffix) throws IOException {
    Random random = new Random(suffix.hashCode());
    for (Path file : files(folder, suffix)) {
      if (random.nextBoolean()) {
        Files.delete(file);
      } else {
        flip(file, random.nextInt((int) Files.size(file)));
      }
    }
    if (!suffix.equals(".mark")) {
      assertThat(commands.run(1, "verify", folder)).contains("Its copy is whole");
    }
    assertThat(unreadableTables()).isEmpty();
    assertThat(commands.succeed("salvage")).contains("Nothing is lost.");
    commands.succeed("verify", folder);
  }

  @Test
  void aBadBlockCostsItsRowsInTheTableAndInItsSnapshot() throws IOException {
    Path file = flipInValue(".store", "flushed", 10);
    byte[] damaged = Files.readAllBytes(file);
    assertThat(commands.run(1, "backup", "taken", folder.resolve("backups")))
        .contains(file.toString(), "basalt salvage");
    assertThat(commands.succeed("salvage", "idle")).contains("Nothing is lost.");

    String report = salvage();

    assertThat(report)
        .contains("Table flushed, family f, loses", "Snapshot taken, family f, loses");
    assertThat(lostRows(report, "flushed")).contains(key(10)).hasSizeLessThan(10);
    assertThat(folder.resolve("set-aside").resolve(file.getFileName())).hasBinaryContent(damaged);
    commands.succeed("backup", "taken", folder.resolve("backups"));
  }

  @Test
  void aBadByteInTheLogStopsOnlyTheTableThatWroteIt() throws IOException {
    Path segment = flipInValue(".log", "logged", 20);
    assertThat(unreadableTables()).containsExactly("logged");

    assertThat(salvage()).contains("Table logged, loses any writes made from ", "Z) to ");

    assertThat(rowsOf("logged")).hasSize(ROWS - 1).doesNotContain(key(20));
    commands.with(database -> database.admin().sweep());
    assertThat(files(folder.resolve("set-aside"), segment.getFileName().toString())).hasSize(1);
  }

  @Test
  void aMissingLogStopsTheTablesThatHadWritesInIt() throws IOException {
    for (Path file : files(folder.resolve("log"), "")) {
      Files.delete(file);
    }
    assertThat(commands.run(1, "verify", folder)).contains(".log is missing");
    assertThat(unreadableTables()).containsExactly("logged", "other");
    commands.with(
        database ->
            assertThat(database.admin().status().get(0).problems())
                .anyMatch(problem -> problem.contains("logged") && problem.contains("is missing")));

    assertThat(salvage()).contains("Table other, loses any writes made from its last flush");
    assertThat(rowsOf("other")).isEmpty();
  }

  @Test
  void aTableThatCannotBeOpenedCanBeRestoredFromASnapshot() throws IOException {
    long region = idOfFirstRegion("flushed");
    loseManifests("flushed", id -> id == region);
    commands.with(
        database -> {
          database.admin().disableTable(TableName.of("flushed"));
          database.admin().restoreSnapshot("taken");
          database.admin().enableTable(TableName.of("flushed"));
        });
    assertThat(unreadableTables()).isEmpty();
  }

  @Test
  void aLostSnapshotManifestHoldsOnlyTheFilesThatItCouldName() throws IOException {
    long region = idOfFirstRegion("flushed");
    loseManifests("flushed", id -> id > region + 1);
    List<Path> shared = files(folder.resolve("data/default/flushed"), ".store");
    commands.with(
        database -> {
          for (String table : List.of("flushed", "idle", "clone")) {
            database.admin().disableTable(TableName.of(table));
            database.admin().deleteTable(TableName.of(table));
          }
          database.admin().sweep();
          assertThat(database.admin().status().get(0).problems())
              .anyMatch(problem -> problem.contains("Snapshot taken cannot be used"));
        });
    assertThat(folder.resolve("data/default/idle")).doesNotExist();
    assertThat(shared).isNotEmpty().allMatch(Files::exists);

    assertThat(commands.succeed("salvage", "--accept")).contains("Snapshot taken, loses all");
    commands.succeed("verify", folder);
    assertThat(shared)
        .allMatch(file -> Files.exists(folder.resolve("set-aside").resolve(file.getFileName())));
  }

  @Test
  void theLostManifestOfACloneHoldsTheFilesOfItsSource() throws IOException {
    loseManifests("clone", id -> true);
    List<Path> shared = files(folder.resolve("data/default/idle"), ".store");
    commands.with(
        database -> {
          database.admin().disableTable(TableName.of("idle"));
          database.admin().deleteTable(TableName.of("idle"));
          database.admin().sweep();
        });
    assertThat(shared).isNotEmpty().allMatch(Files::exists);
  }

  @Test
  void aCatalogThatHasLostItsNewestChangeGoesBackOnlyWhenTold() throws IOException {
    commands.with(
        database -> {
          database.admin().createTable(TableSchema.of("newest", FamilySchema.of("f")), List.of());
          fill(database, "newest");
        });
    Path newest =
        files(folder, ".change").stream()
            .max(
                Comparator.comparing(
                    file -> Long.parseLong(file.getFileName().toString().split("[-.]")[1])))
            .orElseThrow();
    Path rows = files(folder.resolve("data/default/newest"), ".store").get(0);
    int before = Integer.parseInt(newest.getFileName().toString().split("[-.]")[1]);
    // Whatever the master committed after the table goes too.
    for (int number = 2; number <= before; number++) {
      Files.delete(newest.resolveSibling("2-" + number + ".change"));
      Files.delete(newest.resolveSibling("2-" + number + ".change.copy"));
    }
    assertThat(commands.run(1, "verify", folder)).contains(newest + " is missing");
    assertThat(commands.run(1, "salvage")).contains("salvage --catalog");
    assertThat(Commands.execute(1, "salvage", "--catalog", folder)).contains("data/default/newest");
    assertThat(rows).exists();

    Commands.execute(0, "salvage", "--catalog", folder, "--accept");

    assertThat(unreadableTables()).isEmpty();
    commands.with(database -> database.admin().sweep());
    assertThat(folder.resolve("set-aside").resolve(rows.getFileName())).exists();
    commands.succeed("verify", folder);
  }

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 20));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anyDamageLosesOnlyWhatIsReported(long seed) throws IOException {
    Random random = new Random(seed);
    for (int faults = 1 + random.nextInt(3); faults > 0; faults--) {
      List<Path> files =
          files(folder, List.of(".store", ".store", ".log", ".manifest").get(random.nextInt(4)));
      if (files.isEmpty()) {
        continue;
      }
      Path file = files.get(random.nextInt(files.size()));
      int kind = random.nextInt(4);
      for (Path one : List.of(file, Path.of(file + ".copy"))) {
        if (Files.exists(one) && Files.size(one) > 0) {
          byte[] bytes = Files.readAllBytes(one);
          int at = random.nextInt(bytes.length);
          switch (kind) {
            case 0 -> Files.delete(one);
            case 1 -> Files.write(one, Arrays.copyOf(bytes, at));
            case 2 -> flip(one, at);
            default -> {
              Arrays.fill(bytes, at, Math.min(bytes.length, at + 512), (byte) 0);
              Files.write(one, bytes);
            }
          }
        }
      }
    }
    List<String> unreadable = unreadableTables();
    String report = commands.succeed("salvage", "--accept");
    assertRestIsServed(report);
    assertThat(unreadable).allMatch(table -> report.contains("Table " + table));
  }

  /** Returns the report, which is the same before the operator's word as after it. */
  private String salvage() {
    String asked = commands.run(1, "salvage");
    assertThat(folder.resolve("set-aside")).doesNotExist();
    String report = commands.succeed("salvage", "--accept");
    assertThat(report).startsWith(asked.substring(0, asked.indexOf("Nothing is given up yet")));
    assertRestIsServed(report);
    return report;
  }

  private void assertRestIsServed(String report) {
    commands.with(
        database -> {
          for (String table : TABLES) {
            Set<Bytes> all = keys().collect(Collectors.toSet());
            all.removeAll(lostRows(report, table));
            assertThat(rowsOf(database, table)).as("%s after\n%s", table, report).containsAll(all);
          }
          for (String index : List.of("global", "local")) {
            database.admin().awaitIndex(TableName.of("flushed"), index);
            List<Bytes> found = new ArrayList<>();
            database
                .table("flushed")
                .scan(IndexScan.of(index))
                .forEach(row -> found.add(row.key()));
            assertThat(found).as(index).isEqualTo(rowsOf(database, "flushed"));
          }
          assertThat(database.admin().status().get(0).problems()).isEmpty();
        });
    assertThat(commands.succeed("salvage")).contains("Nothing is lost.");
    commands.succeed("verify", folder);
  }

  private static Set<Bytes> lostRows(String report, String table) {
    Set<Bytes> lost = new HashSet<>();
    for (String paragraph : report.split("\n(?=\\S)", -1)) {
      for (Matcher range = RANGE.matcher(paragraph);
          paragraph.startsWith("Table " + table + ",") && range.find(); ) {
        KeyRange rows =
            KeyRange.between(
                Bytes.of(Objects.toString(range.group(2), "")),
                !"after".equals(range.group(1)),
                Bytes.of(Objects.toString(range.group(4), "")),
                "through".equals(range.group(3)),
                false);
        keys().filter(rows::contains).forEach(lost::add);
      }
    }
    return lost;
  }

  /** Each of the others must have all its rows. */
  private List<String> unreadableTables() {
    List<String> unreadable = new ArrayList<>();
    commands.with(
        database -> {
          for (String table : TABLES) {
            try {
              assertThat(rowsOf(database, table)).as(table).isEqualTo(keys().toList());
            } catch (BasaltException e) {
              assertThat(e).hasMessageContaining("basalt salvage");
              unreadable.add(table);
            }
          }
        });
    return unreadable;
  }

  private List<Bytes> rowsOf(String table) {
    return commands.cells(table).stream().map(Cell::row).toList();
  }

  private static List<Bytes> rowsOf(Database database, String table) {
    List<Bytes> rows = new ArrayList<>();
    database
        .table(table)
        .scan(Scan.ALL)
        .forEach(
            row -> {
              assertThat(row.cells())
                  .extracting(Cell::value)
                  .containsExactly(value(table.equals("clone") ? "idle" : table, row.key()));
              rows.add(row.key());
            });
    return rows;
  }

  private long idOfFirstRegion(String table) {
    return files(folder.resolve("data/default/" + table), ".store").stream()
        .mapToLong(SalvageTest::regionOf)
        .min()
        .orElseThrow();
  }

  private void loseManifests(String table, LongPredicate ofRegion) throws IOException {
    for (Path file : files(folder.resolve("data/default/" + table), ".manifest")) {
      if (ofRegion.test(regionOf(file))) {
        flip(file, 10);
        flip(Path.of(file + ".copy"), 10);
      }
    }
  }

  private static long regionOf(Path file) {
    return Long.parseLong(file.getFileName().toString().split("-", -1)[0]);
  }

  /** Damages a row in the file that has it as a value, and not as the key of an index's entry. */
  private Path flipInValue(String suffix, String table, int row) throws IOException {
    String value = value(table, key(row)).toText();
    for (Path file :
        files(folder.resolve(suffix.equals(".log") ? "log" : "data/default/" + table), suffix)) {
      int at =
          new String(Files.readAllBytes(file), ISO_8859_1).indexOf((char) value.length() + value);
      if (at >= 0) {
        flip(file, at + 1);
        return file;
      }
    }
    throw new AssertionError(value + " is in no file");
  }

  private static void flip(Path file, int offset) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[offset] ^= 0x10;
    Files.write(file, bytes);
  }

  private static void fill(Database database, String... tables) {
    keys()
        .forEach(
            key -> {
              for (String table : tables) {
                database.table(table).write(Mutation.put(key).value("f", "q", value(table, key)));
              }
            });
  }

  private static Stream<Bytes> keys() {
    return IntStream.range(0, ROWS).mapToObj(SalvageTest::key);
  }

  private static Bytes key(int number) {
    return Bytes.of("r%02d".formatted(number));
  }

  private static Bytes value(String table, Bytes key) {
    return Bytes.of("the value of " + key.toText() + " in " + table);
  }
}

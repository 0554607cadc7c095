package basalt.server.replication;

import static basalt.server.replication.TestSite.TABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Mutation;
import basalt.api.RegionInfo;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.admin.CompactionState;
import basalt.api.admin.NodeStatus.Figure;
import basalt.api.replication.Feed;
import basalt.api.replication.Peer;
import basalt.api.replication.Replication;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.server.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Servers that send each other their changes over the network. */
class ReplicationTest {
  private static final Bytes ROW = Bytes.of("r");
  private static final FamilySchema SENT =
      FamilySchema.of("f").with("VERSIONS", "99").with(FamilySchema.REPLICATION_SCOPE, "1");
  private static final TableSchema SCHEMA = TableSchema.of("t", SENT);

  @TempDir private Path folder;
  private TestSite one;
  private TestSite two;
  private Replication peers;

  @BeforeEach
  void start() {
    one = new TestSite(folder.resolve("one"));
    two = new TestSite(folder.resolve("two"));
    peers = one.admin().replication();
  }

  @AfterEach
  void stop() {
    one.close();
    two.close();
  }

  private static void await(Callable<Boolean> condition) {
    Awaitility.await()
        .atMost(Duration.ofSeconds(40))
        .pollInterval(Duration.ofMillis(10))
        .until(condition);
  }

  private void awaitCopy() {
    await(one::hasSentAll);
    assertThat(two.cells()).isNotEmpty().isEqualTo(one.cells());
  }

  private static Mutation.Builder put(String value) {
    return Mutation.put(ROW).value("f", "q", Bytes.of(value));
  }

  /** Writes of every kind to a few rows, many of them within one millisecond. */
  private static void work(Table table, Random random) {
    table
        .writeAll(Stream.generate(() -> Write.of(anyMutation(random).build())).limit(200).toList())
        .forEach(BasaltException::await);
  }

  private static Mutation.Builder anyMutation(Random random) {
    Bytes row = Bytes.of("" + (char) random.nextInt('a', 'k'));
    Bytes value = Bytes.of(random.nextLong());
    String column = "q" + random.nextInt(2);
    return switch (random.nextInt(12)) {
      case 0 -> Mutation.delete(row);
      case 1 -> Mutation.delete(row).column("f", column);
      case 2 -> Mutation.delete(row).marker(CellType.DELETE_VERSION, SENT.name(), Bytes.of(column));
      case 3 -> Mutation.increment(row).value("f", column, value);
      case 4 -> Mutation.put(row).value("f", column, value).ttl(Duration.ofDays(1));
      case 5, 6 -> Mutation.put(row).at(Cell.LATEST - 9).value("f", "fixed", value);
      default -> Mutation.put(row).value("f", column, value);
    };
  }

  @Test
  void aPeerThatIsFoundByZooKeeperGetsEachKindOfWrite() {
    one.create(SCHEMA, "e");
    two.create(SCHEMA.with("SALT_BUCKETS", "2"));
    peers.add(Peer.of("two", two.zooKeeperKey()));
    work(one.table(), new Random(1));
    awaitCopy();
    assertThat(one.feeds()).singleElement().extracting(Feed::rows).isEqualTo(200L);
    assertThat(two.status().figure(Figure.RECEIVED_ROWS)).isEqualTo(200);
  }

  @Test
  void onlyCoveredFamiliesAreSentAndOnlyFromWhenThePeerWasAdded() {
    TableSchema three =
        TableSchema.of(
            "t", SENT, FamilySchema.of("local"), new FamilySchema(Bytes.of("g"), SENT.options()));
    one.create(three).write(put("before"));
    two.create(three);
    peers.add(
        two.as("two")
            .covering(new Peer.Coverage(true, Set.of(), Map.of(TABLE, Set.of(Bytes.of("g"))))));
    one.table().write(put("after").value("local", "q", ROW).value("g", "q", ROW));
    await(one::hasSentAll);
    assertThat(two.cells()).extracting(Cell::value).containsExactly(Bytes.of("after"));
    assertThat(one.admin().table(TABLE).schema()).isEqualTo(two.admin().table(TABLE).schema());
  }

  @Test
  void aNewPeerFirstGetsWhatIsThereWhileWritesGoOn() {
    Random random = new Random(2);
    one.create(SCHEMA, "e");
    two.create(SCHEMA);
    work(one.table(), random);
    TestDatabase.put(one.table(), IntStream.range(0, 3000).mapToObj(i -> "m%999d".formatted(i)));
    Mutation.Builder wide = Mutation.put(Bytes.of("wide"));
    IntStream.range(0, 6).forEach(i -> wide.value("f", "q" + i, Bytes.wrap(new byte[1 << 20])));
    one.table().write(wide);
    one.admin().flush(one.regions());
    work(one.table(), random);
    peers.add(two.as("two").with(Peer.COPY, "true"));
    work(one.table(), random);
    one.admin().split(one.regions().get(1), Optional.of(Bytes.of("m%999d".formatted(2000))));
    work(one.table(), random);
    awaitCopy();
  }

  @Test
  void changesWaitThroughSplitsMergesAndRestartsOfBoth() {
    Random random = new Random(3);
    one.create(SCHEMA, "e");
    two.create(SCHEMA);
    peers.add(two.as("two"));
    work(one.table(), random);
    awaitCopy();
    List<Cell> before = two.cells();
    peers.setEnabled("two", false);
    work(one.table(), random);
    one.admin().merge(one.regions());
    work(one.table(), random);
    one.admin().split(one.regions().get(0), Optional.of(Bytes.of("c")));
    one.close();
    one.start();
    assertThat(one.feeds().get(0).lagMillis()).isPositive();
    assertThat(two.cells()).isEqualTo(before);
    two.close();
    one.admin().replication().setEnabled("two", true);
    await(() -> !one.feeds().get(0).problem().isEmpty());
    two.start();
    awaitCopy();
    assertThat(one.feeds().get(0).rows()).as("nothing is sent twice").isEqualTo(400);
    assertThat(one.status().problems()).isEmpty();
  }

  @Test
  void sitesThatAllTakeWritesEndAlikeAndFallSilent() {
    try (TestSite three = new TestSite(folder.resolve("three"))) {
      List<TestSite> sites = List.of(one, two, three);
      sites.forEach(site -> site.create(SCHEMA, "e"));
      for (int from = 0; from < 3; from++) {
        for (int step = 1; step < 3; step++) {
          sites.get(from).admin().replication().add(sites.get((from + step) % 3).as("p" + step));
        }
      }
      IntStream.range(0, 9).parallel().forEach(i -> work(sites.get(i % 3).table(), new Random(i)));
      // A change may be passed on once after it has arrived.
      for (int round = 0; round < 3; round++) {
        sites.forEach(site -> await(site::hasSentAll));
      }
      assertThat(one.cells()).isNotEmpty().isEqualTo(two.cells()).isEqualTo(three.cells());
      assertThat(one.feeds()).allSatisfy(feed -> assertThat(feed.rows()).isBetween(600L, 1300L));
    }
  }

  @Test
  void aMarkerOutlivesCompactionForThePutThatIsStillOnItsWay() {
    one.create(SCHEMA);
    two.create(SCHEMA);
    peers.add(two.as("two").enabled(false));
    two.admin().replication().add(one.as("one"));
    one.table().write(Mutation.put(ROW).at(5).value("f", "q", ROW));
    two.table().write(Mutation.delete(ROW).at(6));
    two.admin().flush(two.regions());
    RegionInfo region = two.regions().get(0);
    two.admin().compact(region, Optional.empty(), true);
    await(() -> two.admin().regionMetrics(region).compaction() == CompactionState.NONE);
    peers.setEnabled("two", true);
    await(() -> one.hasSentAll() && two.hasSentAll());
    assertThat(two.cells()).isEqualTo(one.cells()).isEmpty();
  }

  @Test
  void aMissingTableOrRefusedRowIsShownAndHoldsUpNothingElse() {
    TableSchema other = TableSchema.of("other", SENT);
    one.create(SCHEMA, "s");
    Table second = one.create(other);
    two.create(other);
    peers.add(two.as("two"));
    peers.add(one.as("self"));
    one.table().write(put("x".repeat(200)));
    second.write(put("passes"));
    await(() -> !two.cells(other.name()).isEmpty() && !feed("two").problem().isEmpty());
    assertThat(feed("two").problem()).contains("Table t does not exist");
    assertThat(feed("two").lagMillis()).isPositive();
    await(() -> feed("self").problem().contains("this cluster's own id"));
    assertThat(one.status().problems()).anyMatch(text -> text.startsWith("Peer two is"));

    peers.remove("self");
    two.create(SCHEMA.with("hbase.server.keyvalue.maxsize", "100"));
    TestDatabase.put(one.table(), Stream.of("z"));
    await(() -> feed("two").problem().contains("row 'r'") && two.cells().size() == 1);
    await(() -> feed("two").problem().contains("exceeds the limit"));
    two.admin().modifyTable(SCHEMA);
    awaitCopy();
  }

  private Feed feed(String peer) {
    return one.feeds().stream()
        .filter(feed -> feed.peer().equals(peer) && feed.table().equals(TABLE))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void aPeerThatStaysAwayPastItsRetentionIsToldSoAndGetsNoGap() throws InterruptedException {
    one.create(SCHEMA);
    two.create(SCHEMA);
    peers.add(two.as("two").with(Peer.RETENTION, "1").enabled(false));
    one.table().write(put("dropped"));
    Thread.sleep(1100);
    one.admin().flush(one.regions());
    one.table().write(put("later"));
    peers.setEnabled("two", true);
    await(() -> feed("two").problem().contains("are gone"));
    assertThat(two.cells()).isEmpty();

    peers.remove("two");
    peers.add(two.as("two").with(Peer.COPY, "true"));
    awaitCopy();
  }

  @Test
  void changesThatEveryPeerHasTakeNoRoom() throws IOException {
    one.create(SCHEMA);
    two.create(SCHEMA);
    peers.add(two.as("two"));
    one.table().write(put("x".repeat(1 << 20)));
    awaitCopy();
    one.admin().flush(one.regions());
    try (Stream<Path> files = Files.walk(folder.resolve("one"))) {
      assertThat(
              files.filter(
                  file -> file.toString().contains("/data/") && file.toFile().length() > 1 << 20))
          .hasSize(1);
    }
    assertThatThrownBy(one.table()::changePosition).hasMessageContaining("keeps no changes");
  }

  @Test
  void aRemovedPeerGetsNothingMoreAndOneOfTheSameNameStartsAfresh() {
    one.create(SCHEMA);
    two.create(SCHEMA);
    peers.add(two.as("two"));
    one.table().write(put("first"));
    awaitCopy();
    peers.remove("two");
    one.table().write(Mutation.put(ROW).value("f", "unsent", ROW));
    assertThat(one.feeds()).isEmpty();
    peers.add(two.as("two"));
    one.table().write(Mutation.put(ROW).value("f", "z", ROW));
    await(one::hasSentAll);
    assertThat(two.cells()).extracting(Cell::column).containsExactly("f:q", "f:z");
  }

  @Test
  void peersAreCheckedAndKept() {
    Peer peer =
        Peer.of("p", "zk1,zk2:2181:/hbase")
            .enabled(false)
            .serial(true)
            .limitedTo(9)
            .with("own", "note")
            .covering(
                new Peer.Coverage(false, Set.of("n"), Map.of(TableName.of("t"), Set.of(ROW))));
    peers.add(peer);
    Map.<String, Runnable>of(
            "already exists", () -> peers.add(peer),
            "Invalid cluster key", () -> peers.add(Peer.of("q", "zk1")),
            "letters, digits", () -> peers.add(Peer.of("a b", peer.clusterKey())),
            "true or false", () -> peers.update(peer.with(Peer.COPY, "perhaps")),
            "with no folder", () -> peers.update(peer.with(Peer.LOGIN, "../x")),
            "cluster key", () -> peers.update(Peer.of("p", "zk3:2181:/hbase")),
            "already been disabled", () -> peers.setEnabled("p", false),
            "does not exist", () -> peers.remove("q"))
        .forEach((cause, call) -> assertThatThrownBy(call::run).hasMessageContaining(cause));
    one.close();
    one.start();
    assertThat(one.admin().replication().peers()).containsExactly(peer);
  }
}

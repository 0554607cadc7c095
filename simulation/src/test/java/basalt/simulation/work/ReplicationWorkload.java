package basalt.simulation.work;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Change;
import basalt.api.ChangePosition;
import basalt.api.ChangeReader;
import basalt.api.Database;
import basalt.api.Durability;
import basalt.api.Mutation;
import basalt.api.RegionInfo;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.admin.Admin;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.RegionLocation;
import basalt.api.replication.Feed;
import basalt.api.replication.Peer;
import basalt.api.replication.Replication;
import basalt.api.schema.ChangeStream;
import basalt.api.schema.FamilySchema;
import basalt.client.Basalt;
import basalt.simulation.cluster.FaultInjector;
import basalt.simulation.cluster.SimulatedCluster;
import basalt.simulation.schedule.SeededScheduler;
import basalt.wire.client.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * Two clusters are each other's peer, and clients write to both. They put and delete the same few
 * cells, often in one millisecond, add and load new rows, and count in rows of the first site. A
 * reader at the second must see no count before the one below it. In the end both have the same
 * cells, all acknowledged rows among them, and send nothing more. A further table goes to a peer
 * that is removed and added again, with a copy.
 */
public final class ReplicationWorkload implements Workload {
  private static final TableName SHARED = TableName.of("shared");
  private static final TableName COPIED = TableName.of("copied");
  private static final Duration CATCHING_UP_TIME = Duration.ofMinutes(2);
  private static final Bytes COUNT = Bytes.of("count");

  private final SeededScheduler scheduler;
  private final RandomGenerator random;
  private final List<SimulatedCluster> sites;
  private final RegionSteps sharedSteps;
  private final RegionSteps copiedSteps;
  private final Set<Bytes> acknowledged = new TreeSet<>();
  private final Map<Bytes, Long> counts = new TreeMap<>();
  private ChangePosition position;
  private List<Admin> admins;
  private boolean hasReader;
  private boolean isFirstSalted;
  private long lastName;

  public ReplicationWorkload(
      SeededScheduler scheduler, SimulatedCluster first, SimulatedCluster second) {
    this.scheduler = scheduler;
    random = scheduler.random();
    sites = List.of(first, second);
    sharedSteps = new RegionSteps(random, SHARED, this::row);
    copiedSteps = new RegionSteps(random, COPIED, this::row);
  }

  @Override
  public void prepare(Database database) {
    List<Database> both = List.of(database, second());
    isFirstSalted = random.nextInt(4) == 0;
    for (int i = 0; i < 2; i++) {
      Admin admin = both.get(i).admin();
      sharedSteps.create(
          admin,
          i == 0 ? isFirstSalted : random.nextInt(4) == 0,
          name -> sent(name).with("VERSIONS", "9999"));
      copiedSteps.create(admin, false, ReplicationWorkload::sent);
      admin.replication().add(peer("other", sites.get(1 - i), SHARED));
    }
    both.get(1)
        .admin()
        .alterTable(SHARED, schema -> schema.with(ChangeStream.RETENTION, "999999999"));
    position = both.get(1).table(SHARED).changePosition();
  }

  private static FamilySchema sent(String name) {
    return FamilySchema.of(name).with(FamilySchema.REPLICATION_SCOPE, "1");
  }

  private static Peer peer(String id, SimulatedCluster site, TableName table) {
    return Peer.of(id, site.clusterKey())
        .covering(new Peer.Coverage(false, Set.of(), Map.of(table, Set.of())));
  }

  private Peer copier() {
    return peer("copier", sites.get(1), COPIED).with(Peer.COPY, "true");
  }

  private Database second() {
    return Basalt.over(sites.get(1).connect());
  }

  @Override
  public Runnable client(Transport transport) {
    Duration timeout = Duration.ofMillis(200 << random.nextInt(4));
    Database first = Basalt.over(transport);
    List<Table> shared =
        Stream.of(first, second()).map(site -> site.table(SHARED).withTimeout(timeout)).toList();
    Table copied = first.table(COPIED).withTimeout(timeout);
    boolean reads = !hasReader;
    hasReader = true;
    return () -> {
      switch (random.nextInt(12)) {
        case 0, 1, 2 ->
            shared
                .get(0)
                .write(Mutation.increment(row().concat(COUNT)).value("g", "n", Bytes.of(1L)));
        case 3 -> addRow(shared.get(random.nextInt(2)));
        case 4 -> copied.write(Mutation.increment(row()).value("f", "key", Bytes.of(1L)));
        case 5 -> load(shared.get(0));
        case 6, 7 -> {
          if (reads) {
            follow(shared.get(1));
          }
        }
        default -> contend(shared);
      }
    };
  }

  private void addRow(Table table) {
    Bytes row = newRow();
    table.write(Mutation.put(row).value("f", "key", row));
    acknowledged.add(row);
  }

  private void load(Table table) {
    if (!isFirstSalted) {
      List<Bytes> keys = List.of(newRow());
      BulkRows.send(
              table,
              random.nextLong(),
              keys,
              row -> Mutation.put(row).value("f", "key", row).build())
          .attach();
      acknowledged.addAll(keys);
    }
  }

  /** Writes to one row at both sites at once. */
  private void contend(List<Table> tables) {
    Bytes row = row();
    tables.stream()
        .flatMap(
            table ->
                table
                    .writeAll(
                        Stream.generate(() -> Write.of(anyMutation(row).build()))
                            .limit(random.nextInt(3))
                            .toList())
                    .stream())
        .toList()
        .forEach(BasaltException::await);
  }

  private Mutation.Builder anyMutation(Bytes row) {
    Bytes value = Bytes.of(++lastName);
    return switch (random.nextInt(8)) {
      case 0 -> Mutation.delete(row);
      case 1 -> Mutation.delete(row).column("f", "key");
      case 2 -> Mutation.put(row).at(Cell.LATEST - 9).value("g", "fixed", value);
      case 3 -> Mutation.put(row).value("f", "key", value).durability(Durability.ASYNC_WAL);
      default -> Mutation.put(row).value("f", "key", value).value("g", "v", value);
    };
  }

  /** After a crash of the source, a count may come again. */
  private void follow(Table table) {
    ChangeReader reader = table.changes(position);
    for (Change change : reader.poll(Duration.ofMillis(random.nextInt(1, 50)))) {
      Change.OfRow row = (Change.OfRow) change;
      if (isCounter(row.row())) {
        for (Cell cell : row.cells()) {
          long count = cell.value().toLong();
          assertThat(count)
              .as("the next count of row %s", row.row())
              .isLessThanOrEqualTo(counts.getOrDefault(row.row(), 0L) + 1);
          counts.merge(row.row(), count, Math::max);
        }
      }
    }
    position = reader.position();
  }

  private static boolean isCounter(Bytes row) {
    return row.toText().endsWith(COUNT.toText());
  }

  @Override
  public void administer(Database database) {
    admins = admins != null ? admins : List.of(database.admin(), second().admin());
    Admin admin = admins.get(random.nextInt(2));
    switch (random.nextInt(10)) {
      case 0, 1 -> admins.get(0).replication().add(copier());
      case 2 -> admins.get(0).replication().remove("copier");
      case 3 -> admin.replication().setEnabled("other", random.nextInt(4) > 0);
      case 4, 5 -> copiedSteps.step(admin);
      default -> sharedSteps.step(admin);
    }
  }

  @Override
  public void check(Database database) {
    List<Database> both = List.of(database, second());
    // A change that was stamped by a clock far ahead waits until its time has come.
    sites.forEach(site -> site.skipTime(FaultInjector.LARGEST_JUMP_MILLIS));
    for (Database site : both) {
      Replication peers = site.admin().replication();
      if (!peers.peer("other").isEnabled()) {
        peers.setEnabled("other", true);
      }
    }
    if (database.admin().replication().peers().size() == 1) {
      database.admin().replication().add(copier());
    }
    awaitSilence(both);
    List<Cell> cells = cellsOf(database, SHARED, 9999);
    assertThat(cellsOf(both.get(1), SHARED, 9999)).containsExactlyElementsOf(cells);
    assertThat(cellsOf(both.get(1), COPIED, 1))
        .containsExactlyElementsOf(cellsOf(database, COPIED, 1));
    assertThat(cells.stream().map(Cell::row)).containsAll(acknowledged);
    checkCounts(both.get(1).table(SHARED), cells);
    for (Database site : both) {
      // A put that came after the marker that hides it has a doubtful entry until both are merged.
      List<RegionInfo> regions =
          site.admin().regions(SHARED).stream().map(RegionLocation::region).toList();
      site.admin().flush(regions);
      regions.forEach(region -> site.admin().compact(region, Optional.empty(), true));
      IndexChecks.check(scheduler, site, SHARED);
      assertThat(cellsOf(site, SHARED, 9999)).containsExactlyElementsOf(cells);
      IndexChecks.check(scheduler, site, COPIED);
    }
  }

  /** Waits until nothing lags, and nothing more was sent for a while. */
  private void awaitSilence(List<Database> both) {
    List<Feed> last = new ArrayList<>();
    boolean isSilent =
        scheduler.await(
            CATCHING_UP_TIME,
            () -> {
              scheduler.sleep(Duration.ofMillis(200).toNanos());
              List<Feed> feeds =
                  both.stream()
                      .flatMap(site -> NodeStatus.feedsOf(site.admin().status()).stream())
                      .toList();
              boolean isSame = feeds.equals(last);
              last.clear();
              last.addAll(feeds);
              return isSame
                  && feeds.size() == 3
                  && feeds.stream().allMatch(feed -> feed.lagMillis() + feed.copying() == 0);
            });
    assertThat(isSilent).as("silence of %s", last).isTrue();
  }

  private void checkCounts(Table followed, List<Cell> cells) {
    Map<Bytes, Long> stored = new TreeMap<>();
    cells.stream()
        .filter(cell -> isCounter(cell.row()))
        .forEach(cell -> stored.merge(cell.row(), cell.value().toLong(), Math::max));
    scheduler.await(
        CATCHING_UP_TIME,
        () -> {
          follow(followed);
          return counts.equals(stored);
        });
    assertThat(counts).as("counts that the reader has seen").isEqualTo(stored);
  }

  private static List<Cell> cellsOf(Database site, TableName table, int versions) {
    return site
        .table(table)
        .scan(Scan.ALL.select(Selection.builder().versions(versions).build()))
        .stream()
        .flatMap(row -> row.cells().stream())
        .toList();
  }

  private Bytes row() {
    return Bytes.of("" + (char) random.nextInt('a', 'g'));
  }

  private Bytes newRow() {
    return row().concat(Bytes.of("-" + ++lastName));
  }
}

package basalt.transfer;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.admin.RegionLocation;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.runtime.Budget;
import basalt.runtime.NodeRuntime;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.SqlCatalog;
import basalt.storage.hfile.HfileMerge;
import basalt.storage.hfile.SnapshotRegion;
import basalt.transfer.typed.CellCheck;
import basalt.wire.admin.SnapshotManifest;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;

/**
 * Loads one of HBase's snapshots, several regions at a time. Each is a bulk load of its own, and an
 * option of the table says how many are done, so that an import can go on where it stopped. A
 * region's node reads its files if it can, and otherwise this process does.
 */
public final class SnapshotImport {
  public static final String REGIONS = "regions imported";
  public static final String READ_BY_NODES = "regions that their nodes read";

  /** Holds the snapshot's identity, a space, and the number of its first regions that are in. */
  private static final String RESUME_OPTION = "IMPORTING_SNAPSHOT";

  /** A node takes only so many loads at once, and a salted table needs one for each bucket. */
  private static final int MAX_LOADS = 8;

  private final HbaseSnapshot snapshot;
  private final Database database;
  private final TableName name;
  private final Progress progress;
  private final RegionJobs jobs;
  private final NodeReads nodes;

  /** The table is created, with the snapshot's schema and regions, if it does not exist. */
  public SnapshotImport(
      HbaseSnapshot snapshot, Database database, TableName name, Progress progress) {
    this.snapshot = snapshot;
    this.database = database;
    this.name = name;
    this.progress = progress;
    this.jobs = new RegionJobs(progress, Importer.ROWS);
    this.nodes = new NodeReads(snapshot.root(), progress, jobs::countRows);
  }

  public Counts run() throws IOException {
    List<SnapshotManifest.Region> regions = snapshot.manifest().regions();
    prepareTable(regions);
    int first = regionsDone();
    if (first > 0) {
      progress.note("Going on after the first " + first + " regions, which are imported.");
    }
    Optional<Relation> definition = new SqlCatalog(database.admin()).find(name);
    Counts totals = new Counts().add(REGIONS, 0);
    List<RegionLocation> targets = database.admin().regions(name);
    // Nodes know nothing of SQL's types, so they cannot check cells against them.
    boolean nodesMayRead = snapshot.root().isShared() && CellCheck.of(definition).isEmpty();
    int sendersAtOnce = sendersAtOnce(targets);
    Semaphore senders = new Semaphore(sendersAtOnce, true);
    jobs.runWaiting(
        regions.stream().skip(first).toList(),
        nodesMayRead ? Math.max(sendersAtOnce, readsAtOnce(targets)) : sendersAtOnce,
        region ->
            BulkLoad.run(
                database,
                name,
                progress,
                load -> {
                  // An attempt that was lost may have been so for want of the node's memory.
                  Optional<Counts> read =
                      nodesMayRead && !load.isRepeat() ? haveRead(region, load) : Optional.empty();
                  return read.isPresent()
                      ? read.get()
                      : send(region, CellCheck.of(definition), load, senders);
                }),
        counts -> {
          totals.add(REGIONS, 1).addAll(counts);
          String done = snapshot.identity() + " " + (first + totals.get(REGIONS));
          PlaceKeeper.changeOptions(
              database.admin(), name, options -> options.with(RESUME_OPTION, done));
        });
    PlaceKeeper.changeOptions(database.admin(), name, options -> options.without(RESUME_OPTION));
    return totals;
  }

  /** What is sure to fail does so before anything is written. */
  private void prepareTable(List<SnapshotManifest.Region> regions) throws IOException {
    TableSchema schema = snapshot.manifest().schema();
    for (FamilySchema family : schema.families()) {
      if (family.newVersionBehavior()) {
        throw ErrorCode.UNSUPPORTED.exception(
            "Family %s has NEW_VERSION_BEHAVIOR, and a bulk load would lose the order of its"
                + " writes. Use 'basalt import hbase'.",
            family.name());
      }
    }
    for (SnapshotManifest.Region region : regions) {
      for (SnapshotManifest.Hfile file : region.files()) {
        SnapshotRegion.find(snapshot.root(), "", file.path());
      }
    }
    // A salted table that Basalt has exported gets its buckets back instead.
    List<Bytes> splitKeys =
        schema.saltBuckets() > 0
            ? List.of()
            : regions.stream().skip(1).map(region -> region.range().start()).toList();
    TableCopy.createUnlessThere(database.admin(), name, schema, splitKeys, progress);
    TableSchema target = database.admin().table(name).schema();
    schema.families().forEach(family -> target.requireFamily(family.name()));
  }

  private static int sendersAtOnce(List<RegionLocation> targets) {
    int buckets = Math.max(1, targets.get(0).region().bucket().count());
    return Math.min(NodeRuntime.CORES, Math.max(1, MAX_LOADS / buckets));
  }

  private static int readsAtOnce(List<RegionLocation> targets) {
    return NodeReads.PER_NODE
        * (int) targets.stream().map(RegionLocation::server).distinct().count();
  }

  private int regionsDone() {
    String prefix = snapshot.identity() + " ";
    return database
        .admin()
        .table(name)
        .schema()
        .options()
        .text(RESUME_OPTION)
        .filter(done -> done.startsWith(prefix))
        .map(done -> Integer.parseInt(done.substring(prefix.length())))
        .orElse(0);
  }

  private Optional<Counts> haveRead(SnapshotManifest.Region region, BulkLoad load)
      throws IOException {
    return nodes
        .tryRead(region.range(), snapshot.filesOf(region), load)
        .map(
            read ->
                new Counts()
                    .add(Importer.ROWS, read.rows())
                    .add(Importer.CELLS, read.cells())
                    .add(READ_BY_NODES, 1));
  }

  private Counts send(
      SnapshotManifest.Region region, Optional<CellCheck> check, BulkLoad load, Semaphore senders)
      throws IOException {
    senders.acquireUninterruptibly();
    try (HfileMerge merge =
        snapshot.filesOf(region).open(snapshot.root(), "", Budget.alone(Long.MAX_VALUE))) {
      return HfileImport.send(merge, check, load, jobs::countRow);
    } finally {
      senders.release();
    }
  }
}

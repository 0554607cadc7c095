package basalt.api.admin;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.access.AccessControl;
import basalt.api.index.IndexSchema;
import basalt.api.index.IndexStatus;
import basalt.api.replication.Replication;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Everything but reading and writing cells. Safe for many threads.
 *
 * <p>A change is atomic and durable, and is in force when its call returns. A refusal throws {@link
 * BasaltException} and changes nothing. After a retriable failure the change may or may not have
 * happened.
 */
public interface Admin {
  /** Returns the grants, quotas and accounts. */
  AccessControl access();

  /** Returns the peers. {@link #status} says how far they have got. */
  Replication replication();

  /** Returns all namespaces in order of name, the two built-in ones included. */
  List<Namespace> namespaces();

  /** Returns the namespace of this name, and refuses one that does not exist. */
  default Namespace namespace(String name) {
    return namespaces().stream()
        .filter(namespace -> namespace.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                ErrorCode.NAMESPACE_NOT_FOUND.exception(
                    "Namespace %s does not exist.", Bytes.of(name).brief()));
  }

  void createNamespace(Namespace namespace);

  /** Creates a namespace, unless it exists. */
  default void ensureNamespace(String name) {
    if (namespaces().stream().noneMatch(namespace -> namespace.name().equals(name))) {
      createNamespace(Namespace.of(name));
    }
  }

  /** Replaces the namespace's configuration. */
  void modifyNamespace(Namespace namespace);

  /** Deletes a namespace that has no tables. */
  void deleteNamespace(String name);

  /**
   * Returns all tables in order of name, those of the system namespace included, but not those of
   * indexes.
   */
  List<TableStatus> tables();

  Optional<TableStatus> findTable(TableName name);

  /** Like {@link #findTable}, but refuses a table that does not exist. */
  default TableStatus table(TableName name) {
    return findTable(name).orElseThrow(name::notFound);
  }

  /** Creates an enabled table with a region boundary at each of the keys, given in any order. */
  void createTable(TableSchema schema, List<Bytes> splitKeys);

  /** Replaces a table's schema while it serves. A family left out loses its data for good. */
  void modifyTable(TableSchema schema);

  /** Changes a table's schema. On the master, no other change comes between reading and writing. */
  default void alterTable(TableName table, UnaryOperator<TableSchema> change) {
    modifyTable(change.apply(table(table).schema()));
  }

  void addFamily(TableName table, FamilySchema family);

  void modifyFamily(TableName table, FamilySchema family);

  void deleteFamily(TableName table, Bytes family);

  void enableTable(TableName table);

  void disableTable(TableName table);

  /** Empties a disabled table and enables it. */
  void truncateTable(TableName table, boolean keepSplits);

  /** Deletes a disabled table. Its snapshots stay. */
  void deleteTable(TableName table);

  /**
   * Declares an index, which every write keeps from then on. The rows that the table has already
   * are indexed in the background.
   */
  void createIndex(TableName table, IndexSchema index);

  void dropIndex(TableName table, String index);

  /** Returns a table's indexes in order of name. */
  default List<IndexStatus> indexes(TableName table) {
    return IndexStatus.of(table(table).schema());
  }

  /**
   * Waits until an index is ready. Throws if it cannot become so: because its table is disabled, or
   * because a row is past its limits.
   */
  default void awaitIndex(TableName table, String index) {
    IndexWait.untilReady(this, table, index, ChronoUnit.FOREVER.getDuration());
  }

  /** Returns a table's regions in key order; those of a salted table bucket by bucket. */
  List<RegionLocation> regions(TableName table);

  /** Returns the keys at which a table's regions meet, in order. A salted table has none. */
  default List<Bytes> splitKeys(TableName table) {
    return regions(table).stream()
        .skip(1)
        .filter(location -> !location.region().bucket().isSalted())
        .map(location -> location.region().range().start())
        .toList();
  }

  /** Finds a region by its full or encoded name. */
  Optional<RegionLocation> findRegion(Bytes name);

  /** Cuts a region in two just before the row, or with none near the middle of its data. */
  void split(RegionInfo region, Optional<Bytes> row);

  /** Joins two or more neighbouring regions, given in any order. */
  void merge(List<RegionInfo> regions);

  /** Drops all the data of one region. */
  void truncateRegion(RegionInfo region);

  /** Takes a region of an enabled table out of service, or puts it back. */
  void setAssigned(RegionInfo region, boolean assigned);

  /** Moves a region that is in service to a server, or with none named to any other. */
  void move(RegionInfo region, Optional<ServerName> destination);

  /** Evens out the servers' load now, or with a dry run only counts the moves that would. */
  BalanceResult balance(boolean dryRun);

  /** Gives live servers no more regions until they restart, and if asked moves theirs away. */
  void decommission(List<ServerName> servers, boolean offload);

  /** Lets a decommissioned server take regions again, and moves these to it. */
  void recommission(ServerName server, List<RegionInfo> regions);

  List<ServerName> decommissioned();

  /** Returns once all that was written to the regions before the call is in store files. */
  void flush(List<RegionInfo> regions);

  /** Starts to compact one family, or all. {@link #regionMetrics} shows when it has ended. */
  void compact(RegionInfo region, Optional<Bytes> family, boolean major);

  /** Returns all snapshots in order of name. */
  List<Snapshot> snapshots();

  /** Returns the snapshot of this name, and refuses one that does not exist. */
  default Snapshot snapshot(String name) {
    return snapshots().stream()
        .filter(snapshot -> snapshot.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                ErrorCode.SNAPSHOT_NOT_FOUND.exception(
                    "Snapshot %s does not exist.", Bytes.of(name).brief()));
  }

  /** Records a table's schema and data, copying none. A creation time of 0 means now. */
  void takeSnapshot(Snapshot snapshot);

  /** Creates an enabled table with the snapshot's schema and data. */
  void cloneSnapshot(String snapshot, TableName table);

  /** Puts the snapshot's table, which must be disabled and stays so, back to what it was. */
  void restoreSnapshot(String snapshot);

  void deleteSnapshot(String snapshot);

  /** Deletes now the files that nothing names. This also happens unasked. */
  void sweep();

  boolean isOn(Switch which);

  /** Sets a switch, and returns whether it was on before. */
  boolean setSwitch(Switch which, boolean on);

  ClusterMetrics metrics();

  /**
   * Returns what the live nodes have sampled of their requests in the last so long, up to an hour,
   * in no order. {@link RegionTraffic} makes sense of it.
   */
  List<TrafficSample> traffic(Duration period);

  /** Returns how each live node is doing, in order of address. */
  List<NodeStatus> status();

  /**
   * Tells a statement that {@link #status} lists to stop, and does not wait for it. Returns false
   * if the caller can see no such statement.
   */
  boolean cancelQuery(long id);

  /**
   * Returns keys, in order, that cut a region into at most so many parts of like size. They come
   * from a sample of its rows, which may take some reads of the disk for each part.
   */
  List<Bytes> cutPoints(RegionInfo region, int parts);

  /** Returns the metrics of a region that is in service. */
  RegionMetrics regionMetrics(RegionInfo region);
}

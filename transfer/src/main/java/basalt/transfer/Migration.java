package basalt.transfer;

import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.TableName;
import basalt.api.admin.TableStatus;
import basalt.api.replication.Peer;
import basalt.api.schema.TableSchema;
import basalt.runtime.Randomness;
import basalt.wire.remote.HbaseCluster;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Moves tables from an HBase that is in use.
 *
 * <p>HBase gets Basalt as a disabled peer, and so keeps its changes. The tables are copied, and
 * only then is the peer enabled. So no change races the copy: each lands on top of it, in order,
 * and one that the copy has already does no harm.
 *
 * <p>All that a later run needs is in the two sites. The peer names the tables, and is enabled once
 * they are copied. Each copy holds its {@link CopyPlace} until all are verified. Till then no
 * client has been told to use it, so a difference can be mended unasked.
 */
public final class Migration {
  public static final String LAG_OF_BASALT = "milliseconds for HBase's writes to reach Basalt";
  public static final String LAG_OF_HBASE = "milliseconds for Basalt's writes to reach HBase";

  /** An option of HBase's peer. A copy that was made under an earlier peer has missed changes. */
  private static final String RUN = "basalt.migration";

  private final HbaseCluster hbase;
  private final Database basalt;
  private final Progress progress;
  private final MigrationPeer toBasalt;
  private final MigrationPeer toHbase;
  private final MigrationLag lag;

  public Migration(HbaseCluster hbase, Database basalt, Progress progress) {
    this.hbase = hbase;
    this.basalt = basalt;
    this.progress = progress;
    toBasalt =
        MigrationPeer.of(
            "HBase", hbase.database().admin(), "basalt", basalt.admin().metrics().clusterId());
    toHbase = MigrationPeer.of("Basalt", basalt.admin(), "hbase", hbase.clusterId());
    lag = new MigrationLag(hbase, basalt, toBasalt, toHbase, progress);
  }

  /**
   * Has HBase keep the changes of some tables for Basalt, unless it does already.
   *
   * @param named none for all, or for those of an earlier run
   * @param clusterKey by which HBase finds Basalt
   * @param options the settings with which it then connects
   */
  public void begin(
      Set<TableName> named, Supplier<String> clusterKey, Map<String, String> options) {
    if (toBasalt.find().isPresent()) {
      if (!named.isEmpty() && !named.equals(tables())) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "The migration that is under way has the tables %s. Name those or none, or end it with"
                + " --finish.",
            tables());
      }
      return;
    }
    if (toHbase.find().isPresent()) {
      throw ErrorCode.CONSTRAINT_VIOLATED.exception(
          "Basalt still feeds this HBase, as its peer %s. End that with --finish.", toHbase.id());
    }
    Collection<TableName> tables = named.isEmpty() ? userTables() : named;
    for (TableName table : tables) {
      toBasalt.requireOnlyTaker(hbase.toRead(table).admin().table(table).schema());
      requireNoOtherRows(table, "");
    }
    Map<String, String> all = new HashMap<>(options);
    all.put(RUN, Randomness.SYSTEM.uniqueName());
    toBasalt
        .admin()
        .replication()
        .add(toBasalt.describe(clusterKey.get(), tables, all).enabled(false));
    progress.note("HBase keeps its changes for Basalt, as its peer " + toBasalt.id() + ".");
  }

  private List<TableName> userTables() {
    List<TableName> tables =
        toBasalt.admin().tables().stream()
            .map(TableStatus::name)
            .filter(name -> !name.namespace().equals(TableName.SYSTEM_NAMESPACE))
            .toList();
    if (tables.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.exception("HBase shows this user no tables.");
    }
    return tables;
  }

  private void requireNoOtherRows(TableName table, String run) {
    TableCopy copy = copyOf(table);
    if (basalt.admin().findTable(table).isPresent() && !copy.isFrom(run) && copy.targetHasRows()) {
      throw ErrorCode.CONSTRAINT_VIOLATED.exception(
          "Basalt's table %s has rows that are not from an unfinished copy of this migration. Empty"
              + " it, or if only HBase's peer %s was disabled, enable that.",
          table, toBasalt.id());
    }
  }

  /** Copies what is left to copy, and has HBase ship its changes from then on. */
  public Counts copy() {
    Peer peer = peer();
    Counts counts = new Counts();
    if (!peer.isEnabled()) {
      for (TableName table : tables()) {
        requireNoOtherRows(table, runOf(peer));
        toBasalt.scope(table);
        progress.note("Copying " + table + ".");
        counts.addAll(copyOf(table).copyOnce(runOf(peer)));
      }
      toBasalt.admin().replication().setEnabled(peer.id(), true);
      progress.note("The tables are copied, and HBase ships its changes.");
    }
    return counts;
  }

  /**
   * Compares every version in both sites, and throws CONSTRAINT_VIOLATED at a difference that
   * stays.
   *
   * @param mends whether to make rows as HBase has them, though clients may have begun to use them
   */
  public Counts verify(boolean mends) {
    String run = runOf(peer());
    Set<TableName> tables = tables();
    boolean feedsBack = toHbase.find().isPresent();
    lag.awaitBasalt(tables);
    Counts counts = new Counts().add(TableCopy.VERIFIED, 0).add(LiveComparison.MENDED, 0);
    for (TableName table : tables) {
      progress.note("Verifying " + table + ".");
      TableCopy copy = copyOf(table);
      boolean isNew = copy.isFrom(run);
      TableSchema schema = hbase.toRead(table).admin().table(table).schema();
      RowComparison both =
          new RowComparison(hbase.database().table(table), schema, basalt.table(table));
      Optional<RowMender> mender =
          Optional.of(new RowMender(basalt, table, UUID.fromString(hbase.clusterId()), progress))
              .filter(allowed -> isNew || mends);
      Consumer<KeyRange> catchUp =
          keys -> {
            lag.awaitBasalt(table, keys);
            if (feedsBack) {
              lag.awaitHbase();
            }
          };
      counts.addAll(
          copy.verifyOnce(
              isNew ? run : run + "-again",
              (keys, listener) ->
                  new LiveComparison(both, keys, catchUp, mender).verify(listener)));
    }
    tables.forEach(table -> PlaceKeeper.removeFrom(basalt.admin(), table));
    return counts;
  }

  /** Has Basalt send its own changes of the tables to HBase from now on, unless it does already. */
  public void feedBack(String clusterKey, Map<String, String> options) {
    Set<TableName> tables = tables();
    tables.forEach(toHbase::scope);
    if (toHbase.find().isEmpty()) {
      basalt.admin().replication().add(toHbase.describe(clusterKey, tables, options));
      progress.note("Basalt sends its changes to HBase, as its peer " + toHbase.id() + ".");
    }
  }

  /** Waits until each site has all that was written to the other before the call. */
  public Counts catchUp() {
    Set<TableName> tables = tables();
    toBasalt.requireEnabled();
    Counts counts = new Counts().add(LAG_OF_BASALT, lag.awaitBasalt(tables));
    return toHbase.find().isPresent() ? counts.add(LAG_OF_HBASE, lag.awaitHbase()) : counts;
  }

  /** Catches up, unless the copy was never done, and removes the peers. */
  public Counts finish() {
    Optional<Peer> peer = toBasalt.find();
    if (peer.isEmpty() && toHbase.find().isEmpty()) {
      throw notBegun();
    }
    Counts counts = new Counts();
    if (peer.filter(Peer::isEnabled).isPresent()) {
      counts.addAll(catchUp());
    } else if (peer.isPresent()) {
      progress.note("HBase's peer was disabled, so Basalt's tables are incomplete.");
    }
    toBasalt.remove();
    // An earlier run may have got just this far.
    if (toHbase.find().isPresent()) {
      lag.awaitHbase();
      toHbase.remove();
    }
    return counts;
  }

  private Peer peer() {
    return toBasalt.find().orElseThrow(Migration::notBegun);
  }

  private static RuntimeException notBegun() {
    return ErrorCode.PEER_NOT_FOUND.exception(
        "No migration from this HBase to this Basalt is under way.");
  }

  private Set<TableName> tables() {
    return peer().coverage().tables().keySet();
  }

  private static String runOf(Peer peer) {
    return peer.options().getOrDefault(RUN, peer.id());
  }

  private TableCopy copyOf(TableName table) {
    return new TableCopy(hbase.database(), table, basalt, table, progress);
  }
}

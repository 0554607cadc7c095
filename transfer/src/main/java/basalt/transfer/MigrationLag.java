package basalt.transfer;

import basalt.api.Database;
import basalt.api.KeyRange;
import basalt.api.TableName;
import basalt.api.admin.NodeStatus;
import basalt.api.replication.Feed;
import basalt.wire.admin.Backlog;
import basalt.wire.remote.HbaseCluster;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Waits until one site of a migration has the other's earlier writes. Safe for many threads. */
final class MigrationLag {
  private final HbaseCluster hbase;
  private final Database basalt;
  private final MigrationPeer toBasalt;
  private final MigrationPeer toHbase;
  private final Progress progress;
  private final Map<TableName, ArrivalProbe> probes = new ConcurrentHashMap<>();

  MigrationLag(
      HbaseCluster hbase,
      Database basalt,
      MigrationPeer toBasalt,
      MigrationPeer toHbase,
      Progress progress) {
    this.hbase = hbase;
    this.basalt = basalt;
    this.toBasalt = toBasalt;
    this.toHbase = toHbase;
    this.progress = progress;
  }

  /** Waits for Basalt, and returns the milliseconds for which it was behind. */
  long awaitBasalt(Collection<TableName> tables) {
    Patience patience = new Patience(this::reportBacklog);
    // All are on their way at once, so that the time is the lag and not a sum of lags.
    tables.stream()
        .map(table -> probeOf(table).send(KeyRange.ALL))
        .toList()
        .forEach(sent -> sent.await(patience));
    long lagMillis = patience.waitedMillis();
    // No marker follows the last writes in the log of a server that has gone. Its heir tells of
    // those, but only in its next report.
    for (Backlog first = hbase.backlog(toBasalt.id()), last = first;
        last.isRecovering() || !last.isNewerThan(first);
        last = hbase.backlog(toBasalt.id())) {
      if (last.isRecovering()) {
        first = last;
        lagMillis = patience.waitedMillis();
      }
      patience.pause();
    }
    return lagMillis;
  }

  /** The same for the regions of a range, as far as their present servers have the writes. */
  void awaitBasalt(TableName table, KeyRange keys) {
    probeOf(table).send(keys).await(new Patience(this::reportBacklog));
  }

  private ArrivalProbe probeOf(TableName table) {
    return probes.computeIfAbsent(
        table,
        name ->
            new ArrivalProbe(
                hbase.database().table(name),
                basalt.table(name),
                hbase.database().admin().table(name).schema().families().get(0).name()));
  }

  private void reportBacklog() {
    toBasalt.requireEnabled();
    Backlog backlog = hbase.backlog(toBasalt.id());
    progress.note(
        String.format(
            Locale.ROOT,
            "Waiting for HBase, which has %,d logs to ship%s and is %,d s behind. If it gets no"
                + " further, its region servers log the cause.",
            backlog.logs(),
            backlog.isRecovering() ? " besides those of a server that has gone," : "",
            backlog.ageMillis() / 1000));
  }

  /** Waits for HBase, and returns the milliseconds that it took. */
  long awaitHbase() {
    Patience patience = new Patience(this::reportFeeds);
    while (true) {
      long waitedMillis = patience.waitedMillis();
      if (slowestFeed().filter(feed -> feed.lagMillis() > waitedMillis).isEmpty()) {
        return patience.waitedMillis();
      }
      patience.pause();
    }
  }

  private Optional<Feed> slowestFeed() {
    return NodeStatus.feedsOf(basalt.admin().status()).stream()
        .filter(feed -> feed.peer().equals(toHbase.id()))
        .max(Comparator.comparingLong(Feed::lagMillis));
  }

  private void reportFeeds() {
    toHbase.requireEnabled();
    slowestFeed()
        .ifPresent(
            feed ->
                progress.note(
                    String.format(
                            Locale.ROOT,
                            "Waiting for Basalt, which is %,d s behind with %s. %s",
                            feed.lagMillis() / 1000,
                            feed.table(),
                            feed.problem())
                        .strip()));
  }
}

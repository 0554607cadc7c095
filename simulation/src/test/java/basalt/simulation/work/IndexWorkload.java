package basalt.simulation.work;

import basalt.api.Database;
import basalt.api.Table;
import basalt.api.index.IndexSchema;
import basalt.client.Basalt;
import basalt.server.control.IndexMoves;
import basalt.simulation.cluster.SimulatedCluster;
import basalt.simulation.schedule.SeededScheduler;
import basalt.wire.client.Transport;
import java.time.Duration;

/**
 * Every kind of write, load, schema change and restore on one small table, with cells that expire.
 * In the end each index must agree with a full scan.
 */
public final class IndexWorkload implements Workload {
  private final SeededScheduler scheduler;
  private final SimulatedCluster cluster;
  private final IndexMoves moves;

  public IndexWorkload(SeededScheduler scheduler, SimulatedCluster cluster) {
    this.scheduler = scheduler;
    this.cluster = cluster;
    moves = newMoves();
  }

  private IndexMoves newMoves() {
    return new IndexMoves(
        scheduler.random().nextLong(),
        () -> scheduler.process().millis() + cluster.skippedMillis(),
        cluster::skipTime);
  }

  @Override
  public void prepare(Database database) {
    moves.createTable(database.admin());
    IndexSchema first = moves.index();
    database
        .admin()
        .createIndex(
            IndexMoves.TABLE, new IndexSchema("first", first.parts(), first.covered(), false));
  }

  @Override
  public Runnable client(Transport transport) {
    IndexMoves own = newMoves();
    Table table = Basalt.over(transport).table(IndexMoves.TABLE).withTimeout(Duration.ofSeconds(1));
    return () -> own.write(table);
  }

  @Override
  public void administer(Database database) {
    moves.step(database, Duration.ofSeconds(1));
  }

  @Override
  public void check(Database database) {
    moves.check(database);
  }
}

package basalt.sql;

import basalt.api.Database;
import basalt.sql.catalog.SqlCatalog;
import basalt.sql.exec.Execution;
import basalt.sql.sequence.Sequences;
import basalt.sql.spill.MemoryPool;

/**
 * SQL on one database: the plans and sequence values that its sessions share. Safe for many
 * threads.
 */
public final class SqlEngine implements AutoCloseable {
  /** For all engines of this process. One statement may take half. */
  private static final MemoryPool PROCESS_MEMORY =
      new MemoryPool(Runtime.getRuntime().maxMemory() / 8);

  final Database database;
  final MemoryPool memory;
  final SqlCatalog catalog;
  final Sequences sequences;
  final PlanCache plans;

  /**
   * The database stays the caller's to close.
   *
   * @param isClusterNode whether it runs in a node of a cluster, and so may trust what it knows of
   *     the catalog for a short while
   */
  public SqlEngine(Database database, boolean isClusterNode) {
    this(database, isClusterNode, PROCESS_MEMORY);
  }

  SqlEngine(Database database, boolean isClusterNode, MemoryPool memory) {
    this.database = database;
    this.memory = memory;
    this.catalog = new SqlCatalog(database.admin(), isClusterNode);
    this.sequences = new Sequences(database, catalog);
    this.plans = new PlanCache(catalog);
  }

  /** Starts a session, whose statements end when the watch says so. */
  public Session open(Execution.Watch watch) {
    return new Session(this, watch);
  }

  @Override
  public void close() {
    sequences.close();
  }
}

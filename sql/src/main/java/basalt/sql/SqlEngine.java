package basalt.sql;

import basalt.api.Database;
import basalt.runtime.NodeRuntime;
import basalt.sql.catalog.SqlCatalog;
import basalt.sql.exec.Execution;
import basalt.sql.sequence.Sequences;
import basalt.sql.spill.StatementMemory;

/**
 * SQL on one database: the plans and sequence values that its sessions share. Safe for many
 * threads.
 */
public final class SqlEngine implements AutoCloseable {
  /** For all engines of a program that is not a node. */
  private static final StatementMemory PROCESS_MEMORY =
      new StatementMemory(SqlCatalog.PROGRAM_RUNTIME.memory());

  final Database database;
  final StatementMemory memory;
  final SqlCatalog catalog;
  final Sequences sequences;
  final PlanCache plans;

  /** For a program that is not a node. The database stays the caller's to close. */
  public SqlEngine(Database database) {
    this(database, false, SqlCatalog.PROGRAM_RUNTIME, PROCESS_MEMORY);
  }

  /**
   * The database stays the caller's to close.
   *
   * @param isClusterNode whether it runs in a node of a cluster, and so may trust what it knows of
   *     the catalog for a short while
   */
  public SqlEngine(
      Database database, boolean isClusterNode, NodeRuntime runtime, StatementMemory memory) {
    this.database = database;
    this.memory = memory;
    this.catalog = new SqlCatalog(database.admin(), isClusterNode, runtime);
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

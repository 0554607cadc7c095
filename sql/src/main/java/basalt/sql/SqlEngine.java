package basalt.sql;

import basalt.api.Database;
import basalt.api.admin.RunningQueries;
import basalt.runtime.NodeRuntime;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.SqlCatalog;
import basalt.sql.exec.Execution;
import basalt.sql.sequence.Sequences;
import basalt.sql.spill.StatementMemory;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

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
  private final @Nullable Listing listing;

  /**
   * Where a node lists the statements, and as whose.
   *
   * @param user is asked at each statement
   */
  public record Listing(RunningQueries queries, Supplier<String> user) {}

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
    this(database, isClusterNode, runtime, memory, null);
  }

  /** The same, for a node that lists the statements that are running. */
  public SqlEngine(
      Database database,
      boolean isClusterNode,
      NodeRuntime runtime,
      StatementMemory memory,
      @Nullable Listing listing) {
    this.listing = listing;
    this.database = database;
    this.memory = memory;
    this.catalog = new SqlCatalog(database.admin(), isClusterNode, runtime);
    this.sequences = new Sequences(database, catalog);
    this.plans = new PlanCache(catalog, database);
  }

  /** Starts a session, whose statements end when the watch says so. */
  public Session open(Execution.Watch watch) {
    return open(watch, "JDBC");
  }

  /** The same, with what the list of running queries shows as their client. */
  public Session open(Execution.Watch watch, String client) {
    return new Session(this, new ListedStatements(listing, client, watch));
  }

  /** Returns the tables and views that statements can name. */
  public List<Relation> relations() {
    return catalog.all();
  }

  @Override
  public void close() {
    sequences.close();
  }
}

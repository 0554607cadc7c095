package basalt.gateway;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.admin.RunningQueries;
import basalt.runtime.NodeRuntime;
import basalt.sql.SqlEngine;
import basalt.sql.spill.StatementMemory;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The SQL engine of each user's database, which is made when it is first needed. */
final class SqlEngines implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SqlEngines.class);

  /** One that is dropped serves its connections on, and its sequences skip what it holds. */
  private static final int MAX_ENGINES = 64;

  private final boolean isClusterNode;
  private final NodeRuntime runtime;
  private final StatementMemory memory;
  private final Supplier<RunningQueries> queries;

  /** In order of last use. */
  private final Map<Database, SqlEngine> engines = new LinkedHashMap<>(MAX_ENGINES, 1, true);

  SqlEngines(boolean isClusterNode, NodeRuntime runtime, Supplier<RunningQueries> queries) {
    this.queries = queries;
    this.runtime = runtime;
    memory = new StatementMemory(runtime.memory());
    this.isClusterNode = isClusterNode;
  }

  synchronized SqlEngine of(Database user) {
    SqlEngine engine =
        engines.computeIfAbsent(
            user,
            database ->
                new SqlEngine(
                    database,
                    isClusterNode,
                    runtime,
                    memory,
                    new SqlEngine.Listing(queries.get(), new UserName(database))));
    if (engines.size() > MAX_ENGINES) {
      engines.remove(engines.keySet().iterator().next());
    }
    return engine;
  }

  /** Asks the master for the name at the first statement, so that no lock is held meanwhile. */
  private static final class UserName implements Supplier<String> {
    private final Database database;
    private volatile @Nullable String name;

    UserName(Database database) {
      this.database = database;
    }

    @Override
    public String get() {
      String known = name;
      if (known == null) {
        known = database.admin().access().user().orElse("");
        name = known;
      }
      return known;
    }
  }

  @Override
  public synchronized void close() {
    for (SqlEngine engine : engines.values()) {
      try {
        engine.close();
      } catch (BasaltException e) {
        LOG.warn("Sequences will skip the values that this node held. {}", e.getMessage());
      }
    }
  }
}

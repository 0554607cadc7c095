package basalt.gateway;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.sql.SqlEngine;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The SQL engine of a node's present database, which is made when it is first needed. */
final class Engines implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Engines.class);

  private final Supplier<Database> databases;
  private final boolean isClusterNode;
  private @Nullable Database database;
  private @Nullable SqlEngine engine;

  Engines(Supplier<Database> databases, boolean isClusterNode) {
    this.databases = databases;
    this.isClusterNode = isClusterNode;
  }

  synchronized SqlEngine current() {
    Database present = databases.get();
    if (engine == null || !present.equals(database)) {
      database = present;
      engine = new SqlEngine(present, isClusterNode);
    }
    return engine;
  }

  @Override
  public synchronized void close() {
    try {
      Optional.ofNullable(engine).ifPresent(SqlEngine::close);
    } catch (BasaltException e) {
      LOG.warn("Sequences will skip the values that this node held. {}", e.getMessage());
    }
  }
}

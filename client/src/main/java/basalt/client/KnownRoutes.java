package basalt.client;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Get;
import basalt.api.Row;
import basalt.api.TableName;
import basalt.wire.client.RegionRoute;
import basalt.wire.request.Deadline;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads without look-ups or retries, for a node that passes calls on. Nothing here blocks. */
public interface KnownRoutes {
  /** Returns the cached route to a row's region, which may be out of date. */
  @Nullable RegionRoute routeOf(TableName table, Bytes row);

  /** Asks another node once. The answer comes on a network thread. */
  CompletableFuture<Row> getOnce(RegionRoute route, Get get, Deadline deadline);

  /** Takes a database that {@link Basalt} has made. */
  static KnownRoutes of(Database database) {
    return (RoutedDatabase) database;
  }
}

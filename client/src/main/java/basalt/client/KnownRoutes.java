package basalt.client;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Get;
import basalt.api.RegionInfo;
import basalt.api.Row;
import basalt.api.TableName;
import basalt.wire.client.RegionRoute;
import basalt.wire.client.TablePosition;
import basalt.wire.request.Deadline;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The location cache, for a node that passes calls on. */
public interface KnownRoutes {
  /** Returns the cached route to a row's region, which may be out of date. */
  @Nullable RegionRoute routeOf(TableName table, Bytes row);

  /** Returns the region at a position, which may be out of date. Only this call may block. */
  RegionInfo regionAt(TableName table, TablePosition position, Duration timeout);

  /** Asks another node once. The answer comes on a network thread. */
  CompletableFuture<Row> getOnce(RegionRoute route, Get get, Deadline deadline);

  /** Takes a database that {@link Basalt} has made. */
  static KnownRoutes of(Database database) {
    return (RoutedDatabase) database;
  }
}

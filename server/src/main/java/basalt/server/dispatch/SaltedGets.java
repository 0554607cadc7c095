package basalt.server.dispatch;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.Row;
import basalt.client.KnownRoutes;
import basalt.server.request.RequestContext;
import basalt.wire.client.RegionRoute;
import basalt.wire.request.Dispatcher;
import basalt.wire.request.Found;
import basalt.wire.request.Request;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Answers the gets of salted tables that need no thread to wait: those whose real region is known,
 * and is either here or on a node that answers at the first try. The others get null.
 */
final class SaltedGets {
  /** Bounds the rows on their way through this node, which no budget counts. */
  private static final int MAX_RELAYED = 64;

  private final String address;
  private final Supplier<Database> database;
  private final Supplier<Dispatcher> own;
  private final Semaphore relayed = new Semaphore(MAX_RELAYED);

  /** Takes this node's address, its database, and its own dispatcher. */
  SaltedGets(String address, Supplier<Database> database, Supplier<Dispatcher> own) {
    this.address = address;
    this.database = database;
    this.own = own;
  }

  @Nullable Found readHere(Request.GetRow request, RequestContext context) {
    RegionRoute route = routes().routeOf(context.target().table(), request.get().row());
    if (route == null || !route.address().equals(address)) {
      return null;
    }
    try {
      return own.get()
          .call(
              new Request.GetRow(route.name(), request.get(), request.sink()),
              context.deadline(),
              false);
    } catch (BasaltException perhapsMoved) {
      return null;
    }
  }

  @Nullable CompletableFuture<Row> relay(Request.RelayGet request, RequestContext context) {
    RegionRoute route = routes().routeOf(context.target().table(), request.get().row());
    if (route == null || route.address().equals(address) || !relayed.tryAcquire()) {
      return null;
    }
    return routes()
        .getOnce(route, request.get(), context.deadline())
        .whenComplete((row, failure) -> relayed.release());
  }

  private KnownRoutes routes() {
    return KnownRoutes.of(database.get());
  }
}

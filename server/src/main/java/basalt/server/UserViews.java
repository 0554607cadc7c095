package basalt.server;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.TableName;
import basalt.api.admin.TableStatus;
import basalt.api.schema.TableSchema;
import basalt.client.Basalt;
import basalt.server.replication.HbaseSink;
import basalt.server.security.AccessInterceptor;
import basalt.server.security.AuditLog;
import basalt.server.security.GuardedAdmin;
import basalt.server.security.GuardedRegions;
import basalt.server.security.Logins;
import basalt.server.security.QuotaInterceptor;
import basalt.server.security.Rights;
import basalt.server.security.Throttles;
import basalt.wire.client.Transport;
import basalt.wire.remote.RemoteTransport;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Makes the {@link UserView} of each user of a node. Safe for many threads. */
final class UserViews {
  private final Node node;
  private final String address;
  private final Optional<RemoteTransport> others;
  private final Optional<AuditLog> audit;
  private final Set<String> admins;
  private final Throttles throttles;

  /**
   * Takes the node and its address.
   *
   * @param others reaches the rest of a cluster, as this node
   * @param audit present if callers are authenticated, and so have rights
   */
  UserViews(
      Node node,
      String address,
      Optional<RemoteTransport> others,
      Optional<AuditLog> audit,
      Set<String> admins) {
    this.node = node;
    throttles = new Throttles(node.runtime().clock());
    this.address = address;
    this.others = others;
    this.audit = audit;
    this.admins = admins;
  }

  UserView of(String user) {
    if (user.equals(Logins.NODE)) {
      return new UserView(
          node.admin(),
          node.dispatcher(),
          node.regions(),
          node::database,
          node.peerMethods(),
          sink(node::database, () -> {}));
    }
    QuotaInterceptor quota = new QuotaInterceptor(node.regions(), throttles);
    CompletableFuture<Database> database = new CompletableFuture<>();
    UserView view =
        audit
            .map(log -> guarded(user, quota, log, database::join))
            .orElseGet(
                () ->
                    new UserView(
                        node.admin(),
                        node.requests().dispatcherOf(user, null, quota, database::join),
                        node.regions(),
                        database::join,
                        node.peerMethods(),
                        sink(database::join, () -> {})));
    Transport own =
        new LocalTransport(node.clientRuntime(), view.admin(), view.dispatcher(), () -> {});
    database.complete(
        Basalt.over(
            others
                .<Transport>map(shared -> new NodeTransport(address, own, shared.actingFor(user)))
                .orElse(own)));
    return view;
  }

  private UserView guarded(
      String user, QuotaInterceptor quota, AuditLog log, Supplier<Database> database) {
    Rights rights =
        new Rights(user, admins.contains(user), node.regions()::policy, this::schemaOf, log);
    return new UserView(
        new GuardedAdmin(node.admin(), rights, admins),
        node.requests()
            .dispatcherOf(
                user,
                new AccessInterceptor(rights, node.regions(), database, node.stagedLoads()),
                quota,
                database),
        new GuardedRegions(node.regions(), rights),
        database,
        node.peerMethods().keySet().stream()
            .collect(
                Collectors.toMap(
                    method -> method,
                    method ->
                        request -> {
                          throw rights.deny("call " + method, "being a node");
                        })),
        sink(database, rights::requireMayShipFiles));
  }

  private HbaseSink sink(Supplier<Database> database, Runnable checkMayLoad) {
    return new HbaseSink(database, node::clusterId, node.shippedLoads(), checkMayLoad);
  }

  /** A node knows the tables of its own regions, and the master all. */
  private Optional<TableSchema> schemaOf(TableName table) {
    try {
      return node.regions()
          .schemaOf(table)
          .or(() -> node.admin().findTable(table).map(TableStatus::schema));
    } catch (BasaltException notMaster) {
      return Optional.empty();
    }
  }
}

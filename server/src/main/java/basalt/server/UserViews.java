package basalt.server;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.TableName;
import basalt.api.admin.TableStatus;
import basalt.api.schema.TableSchema;
import basalt.client.Basalt;
import basalt.runtime.Clock;
import basalt.server.security.AuditLog;
import basalt.server.security.GuardedAdmin;
import basalt.server.security.GuardedPlane;
import basalt.server.security.GuardedRegions;
import basalt.server.security.Logins;
import basalt.server.security.Rights;
import basalt.server.security.ThrottledPlane;
import basalt.server.security.Throttles;
import basalt.wire.client.RemoteTransport;
import basalt.wire.client.Transport;
import basalt.wire.data.DataPlane;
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
  private final Throttles throttles = new Throttles(Clock.SYSTEM);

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
    this.address = address;
    this.others = others;
    this.audit = audit;
    this.admins = admins;
  }

  UserView of(String user) {
    if (user.equals(Logins.NODE)) {
      return new UserView(
          node.admin(), node.plane(), node.regions(), node::database, node.peerMethods());
    }
    DataPlane throttled = new ThrottledPlane(node.plane(), node.regions(), throttles, user);
    CompletableFuture<Database> database = new CompletableFuture<>();
    UserView view =
        audit
            .map(log -> guarded(user, throttled, log, database::join))
            .orElseGet(
                () ->
                    new UserView(
                        node.admin(),
                        throttled,
                        node.regions(),
                        database::join,
                        node.peerMethods()));
    Transport own = new LocalTransport(view.admin(), view.plane(), () -> {});
    database.complete(
        Basalt.over(
            others
                .<Transport>map(shared -> new NodeTransport(address, own, shared.actingFor(user)))
                .orElse(own)));
    return view;
  }

  private UserView guarded(
      String user, DataPlane plane, AuditLog log, Supplier<Database> database) {
    Rights rights =
        new Rights(user, admins.contains(user), node.regions()::policy, this::schemaOf, log);
    return new UserView(
        new GuardedAdmin(node.admin(), rights, admins),
        new GuardedPlane(plane, node.data(), node.regions(), rights, database),
        new GuardedRegions(node.regions(), rights),
        database,
        node.peerMethods().keySet().stream()
            .collect(
                Collectors.toMap(
                    method -> method,
                    method ->
                        request -> {
                          throw rights.deny("call " + method, "being a node");
                        })));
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

package basalt.gateway.console;

import basalt.api.TableName;
import basalt.api.access.AccessControl;
import basalt.api.access.Action;
import basalt.api.access.Grant;
import basalt.api.access.Scope;
import basalt.api.admin.Activity;
import basalt.api.admin.Admin;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.Snapshot;
import basalt.api.admin.TableStatus;
import basalt.api.replication.Feed;
import basalt.api.replication.Peer;
import basalt.api.schema.ChangeStream;
import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.GatewayRequest;
import basalt.gateway.http.Json;
import basalt.gateway.rows.TableViews;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The ways in which data leaves the database: change streams, peers and backups. */
final class CopyPages {
  /** A node that has not been asked for this much longer than another has lost the regions. */
  private static final long OUTDATED_MILLIS = 10_000;

  private CopyPages() {}

  static void streams(GatewayRequest request, GatewayReply reply) throws IOException {
    Map<TableName, List<Activity.StreamReader>> readers =
        request.admin().status().stream()
            .flatMap(node -> node.activity().streamReaders().stream())
            .collect(Collectors.groupingBy(Activity.StreamReader::table));
    List<TableStatus> tables =
        TableViews.ofUsers(request.admin()).stream()
            .filter(table -> ChangeStream.retentionOf(table.schema()) > 0)
            .toList();
    reply.json(
        Json.array(
            tables,
            table ->
                Json.object()
                    .put("table", table.name().toString())
                    .put("retention", ChangeStream.retentionOf(table.schema()))
                    .put(
                        "readers",
                        Json.array(
                            byUser(readers.getOrDefault(table.name(), List.of())),
                            CopyPages::reader))));
  }

  private static Collection<List<Activity.StreamReader>> byUser(List<Activity.StreamReader> parts) {
    return parts.stream()
        .collect(
            Collectors.groupingBy(Activity.StreamReader::user, TreeMap::new, Collectors.toList()))
        .values();
  }

  /** Takes what each node has seen of one reader. */
  private static Json reader(List<Activity.StreamReader> parts) {
    long idleMillis = parts.stream().mapToLong(Activity.StreamReader::idleMillis).min().orElse(0);
    return Json.object()
        .put("user", parts.get(0).user())
        .put(
            "lag",
            parts.stream()
                .filter(part -> part.idleMillis() - idleMillis < OUTDATED_MILLIS)
                .mapToLong(Activity.StreamReader::lagMillis)
                .max()
                .orElse(0))
        .put("changes", parts.stream().mapToLong(Activity.StreamReader::changes).sum())
        .put("idle", idleMillis);
  }

  static void peers(GatewayRequest request, GatewayReply reply) throws IOException {
    Admin admin = request.admin();
    boolean isAdmin = isAdmin(admin);
    reply.json(
        Json.object()
            .put("admin", isAdmin)
            .put(
                "peers",
                Json.array(isAdmin ? admin.replication().peers() : List.of(), CopyPages::peer))
            .put("feeds", Json.array(NodeStatus.feedsOf(admin.status()), CopyPages::feed)));
  }

  private static Json peer(Peer peer) {
    return Json.object()
        .put("id", peer.id())
        .put("address", peer.clusterKey())
        .put("enabled", peer.isEnabled())
        .put("retention", peer.retention().toMillis());
  }

  private static Json feed(Feed feed) {
    return Json.object()
        .put("peer", feed.peer())
        .put("table", feed.table().toString())
        .put("lag", feed.lagMillis())
        .put("rows", feed.rows())
        .put("bytes", feed.bytes())
        .put("copying", feed.copying())
        .put("problem", feed.problem());
  }

  static void backups(GatewayRequest request, GatewayReply reply) throws IOException {
    Admin admin = request.admin();
    List<Activity.Backup> backups =
        admin.status().stream().flatMap(node -> node.activity().backups().stream()).toList();
    reply.json(
        Json.object()
            .put("admin", isAdmin(admin))
            .put("backups", Json.array(backups, CopyPages::backup))
            .put("snapshots", Json.array(admin.snapshots(), CopyPages::snapshot)));
  }

  private static Json backup(Activity.Backup backup) {
    return Json.object()
        .put("kind", DisplayText.name(backup.kind()))
        .put("user", backup.user())
        .put("snapshot", backup.snapshot())
        .put("table", backup.table())
        .put("total", backup.totalBytes())
        .put("copied", backup.copiedBytes())
        .put("age", backup.ageMillis())
        .put("idle", backup.idleMillis());
  }

  private static Json snapshot(Snapshot snapshot) {
    return Json.object()
        .put("name", snapshot.name())
        .put("table", snapshot.table().toString())
        .put("created", snapshot.createdMillis())
        .put("ttl", snapshot.ttlSeconds())
        .put("owner", snapshot.owner());
  }

  /** A page asks every few seconds, and to be refused each time would fill the audit log. */
  private static boolean isAdmin(Admin admin) {
    AccessControl access = admin.access();
    return access
        .user()
        .map(user -> access.holds(new Grant(user, Scope.GLOBAL, Set.of(Action.ADMIN))))
        .orElse(true);
  }
}

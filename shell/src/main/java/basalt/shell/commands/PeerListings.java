package basalt.shell.commands;

import basalt.api.Bytes;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.NodeStatus.Figure;
import basalt.api.admin.TableStatus;
import basalt.api.replication.Feed;
import basalt.api.replication.Peer;
import basalt.api.schema.FamilySchema;
import basalt.shell.language.Argument;
import basalt.shell.language.ScriptValue;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Shows the peers, what they get, and how far they are. */
final class PeerListings {
  private PeerListings() {}

  static void addTo(Commands commands) {
    commands.add("list_peers", PeerListings::listPeers);
    commands.add("get_peer_config", call -> showConfig(call, named(call)));
    commands.add("list_peer_configs", PeerListings::listConfigs);
    commands.add("show_peer_tableCFs", PeerListings::showTables);
    commands.add("list_replicated_tables", PeerListings::listTables);
  }

  private static Peer named(Invocation call) {
    return PeerCommands.peers(call).peer(PeerCommands.lastId(call));
  }

  private static ScriptValue listPeers(Invocation call) {
    call.end();
    List<ScriptValue> listed = new ArrayList<>();
    call.out()
        .line(
            " PEER_ID CLUSTER_KEY ENDPOINT_CLASSNAME STATE REPLICATE_ALL NAMESPACES TABLE_CFS"
                + " BANDWIDTH SERIAL");
    for (Peer peer : PeerCommands.peers(call).peers()) {
      Peer.Coverage coverage = peer.coverage();
      Map<String, ScriptValue> fields = new LinkedHashMap<>();
      fields.put("PEER_ID", ScriptValue.of(peer.id()));
      fields.put("CLUSTER_KEY", ScriptValue.of(peer.clusterKey()));
      fields.put("ENDPOINT_CLASSNAME", ScriptValue.Nil.NIL);
      fields.put("STATE", ScriptValue.of(peer.isEnabled() ? "ENABLED" : "DISABLED"));
      fields.put("REPLICATE_ALL", ScriptValue.of(coverage.isAllBut()));
      fields.put("NAMESPACES", marked(coverage, String.join(";", coverage.namespaces())));
      fields.put("TABLE_CFS", marked(coverage, tablesOf(coverage)));
      fields.put("BANDWIDTH", ScriptValue.of(peer.bandwidth()));
      fields.put("SERIAL", ScriptValue.of(peer.isSerial()));
      call.out()
          .line(
              fields.values().stream()
                  .map(value -> " " + value.toBytes().toText())
                  .collect(Collectors.joining()));
      listed.add(call.hash(fields));
    }
    call.out().footer(listed.size());
    return new ScriptValue.Array(listed);
  }

  private static ScriptValue marked(Peer.Coverage coverage, String names) {
    return ScriptValue.of(coverage.isAllBut() && !names.isEmpty() ? "!" + names : names);
  }

  /** Spells them as HBase does, with a dot after the namespace. */
  private static String tablesOf(Peer.Coverage coverage) {
    return coverage.tables().entrySet().stream()
        .map(
            table ->
                table.getKey().namespace()
                    + "."
                    + table.getKey().qualifier()
                    + (table.getValue().isEmpty()
                        ? ""
                        : table.getValue().stream()
                            .map(Bytes::toString)
                            .collect(Collectors.joining(",", ":", ""))))
        .collect(Collectors.joining(";"));
  }

  private static ScriptValue showTables(Invocation call) {
    Peer.Coverage coverage = named(call).coverage();
    String tables = coverage.isAllBut() ? "" : tablesOf(coverage);
    call.out().line(tables);
    return ScriptValue.of(tables);
  }

  private static ScriptValue showConfig(Invocation call, Peer peer) {
    call.out().row(" Cluster Key", peer.clusterKey());
    Map<String, ScriptValue> options = new HashMap<>();
    peer.options()
        .forEach(
            (name, value) -> {
              call.out().row(" " + name, value);
              options.put(name, ScriptValue.of(value));
            });
    return call.hash(
        Map.of("CLUSTER_KEY", ScriptValue.of(peer.clusterKey()), "CONFIG", call.hash(options)));
  }

  private static ScriptValue listConfigs(Invocation call) {
    call.end();
    Map<String, ScriptValue> configs = new HashMap<>();
    for (Peer peer : PeerCommands.peers(call).peers()) {
      call.out().row(" PeerId", peer.id());
      configs.put(peer.id(), showConfig(call, peer));
      call.out().line("");
    }
    return call.hash(configs);
  }

  private static ScriptValue listTables(Invocation call) {
    Predicate<String> isWanted = call.pattern();
    call.end();
    List<String> families =
        call.admin().tables().stream()
            .map(TableStatus::schema)
            .filter(table -> isWanted.test(table.name().toString()))
            .flatMap(
                table ->
                    table.families().stream()
                        .filter(FamilySchema::isReplicated)
                        .map(family -> table.name() + ":" + family.name()))
            .toList();
    call.out().row("TABLE:COLUMNFAMILY", "ReplicationType");
    families.forEach(family -> call.out().row(" " + family, "GLOBAL"));
    call.out().footer(families.size());
    return ScriptValue.ofTexts(families);
  }

  /** Shows what each node sends and receives, and returns the feeds of the whole database. */
  static ScriptValue status(Invocation call) {
    Optional<Argument> asked = call.optional();
    call.end();
    String side = asked.map(one -> one.text().toLowerCase(Locale.ROOT)).orElse("both");
    if (!Set.of("source", "sink", "both").contains(side)) {
      throw asked.orElseThrow().expected("'source' or 'sink'");
    }
    List<NodeStatus> nodes = call.admin().status();
    call.out().line(nodes.size() + " live servers");
    for (NodeStatus node : nodes) {
      call.out().line("    " + node.name().address() + ":");
      if (!side.equals("sink")) {
        call.out().line("       SOURCE:");
        node.feeds().forEach(feed -> show(call, feed));
      }
      if (!side.equals("source")) {
        call.out().line("       SINK: " + receivedBy(node));
      }
    }
    return new ScriptValue.Array(
        NodeStatus.feedsOf(nodes).stream().map(feed -> valueOf(call, feed)).toList());
  }

  private static void show(Invocation call, Feed feed) {
    call.out()
        .line(
            String.format(
                Locale.ROOT,
                "         PeerID=%s, Table=%s, OpsShippedToTarget=%d, RegionsToCopy=%d, Replication"
                    + " Lag=%d",
                feed.peer(),
                feed.table(),
                feed.rows(),
                feed.copying(),
                feed.lagMillis()));
    if (!feed.problem().isEmpty()) {
      call.out().line("           " + feed.problem());
    }
  }

  private static String receivedBy(NodeStatus node) {
    long rows = node.figure(Figure.RECEIVED_ROWS);
    return rows == 0
        ? "Waiting for OPs..."
        : String.format(
            Locale.ROOT,
            "AppliedOps=%d, AgeOfLastAppliedOp=%d, TimeStampsOfLastAppliedOp=%s",
            rows,
            node.figure(Figure.LAST_RECEIVED_AGE_MILLIS),
            Instant.ofEpochMilli(node.figure(Figure.LAST_RECEIVED_MILLIS)));
  }

  private static ScriptValue valueOf(Invocation call, Feed feed) {
    return call.hash(
        Map.of(
            "peer",
            ScriptValue.of(feed.peer()),
            "table",
            ScriptValue.of(feed.table().toString()),
            "lag_millis",
            ScriptValue.of(feed.lagMillis()),
            "rows",
            ScriptValue.of(feed.rows()),
            "copying",
            ScriptValue.of(feed.copying()),
            "problem",
            ScriptValue.of(feed.problem())));
  }
}

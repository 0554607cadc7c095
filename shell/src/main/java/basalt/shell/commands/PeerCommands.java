package basalt.shell.commands;

import basalt.api.TableName;
import basalt.api.replication.Peer;
import basalt.api.replication.Replication;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.shell.language.Argument;
import basalt.shell.language.ScriptValue;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/** Adding, changing and removing peers, and choosing the tables that are sent to them. */
final class PeerCommands {
  private static final Set<String> OPTIONS =
      Keywords.names(
          "CLUSTER_KEY STATE SERIAL NAMESPACES TABLE_CFS CONFIG ENDPOINT_CLASSNAME DATA");

  private PeerCommands() {}

  static void addTo(Commands commands) {
    commands.addAction("add_peer", PeerCommands::add);
    commands.addAction("remove_peer", call -> peers(call).remove(lastId(call)));
    commands.addAction("enable_peer", call -> peers(call).setEnabled(lastId(call), true));
    commands.addAction("disable_peer", call -> peers(call).setEnabled(lastId(call), false));
    addChange(
        commands,
        "update_peer_config",
        (peer, call) -> configured(peer, options(call, Keywords.names("CONFIG DATA"))));
    addChange(
        commands,
        "set_peer_serial",
        (peer, call) -> peer.serial(call.last("true or false").flag()));
    addChange(
        commands,
        "set_peer_bandwidth",
        (peer, call) -> peer.limitedTo(call.last("bytes a second").number(0, Long.MAX_VALUE)));
    PeerCoverage.addTo(commands);
    PeerListings.addTo(commands);
    commands.addAction("enable_table_replication", call -> setReplicated(call, true));
    commands.addAction("disable_table_replication", call -> setReplicated(call, false));
  }

  /** Adds a command that takes a peer's id, and then what it changes. */
  static void addChange(Commands commands, String name, BiFunction<Peer, Invocation, Peer> change) {
    commands.addAction(
        name,
        call ->
            peers(call)
                .update(change.apply(peers(call).peer(call.next("a peer's id").text()), call)));
  }

  static Replication peers(Invocation call) {
    return call.admin().replication();
  }

  static String lastId(Invocation call) {
    return call.last("a peer's id").text();
  }

  private static void add(Invocation call) {
    String id = call.next("a peer's id").text();
    Keywords options = options(call, OPTIONS);
    Argument key =
        options
            .get("CLUSTER_KEY")
            .orElseThrow(
                () -> call.position().error("add_peer needs a CLUSTER_KEY. See help 'add_peer'."));
    Peer peer =
        Peer.of(id, key.text())
            .serial(options.flag("SERIAL", false))
            .enabled(options.get("STATE").map(PeerCommands::isEnabled).orElse(true));
    if (options.get("NAMESPACES").isPresent() || options.get("TABLE_CFS").isPresent()) {
      peer =
          peer.covering(
              new Peer.Coverage(
                  false,
                  options.get("NAMESPACES").map(PeerCoverage::namespaces).orElse(Set.of()),
                  options.get("TABLE_CFS").map(PeerCoverage::tables).orElse(Map.of())));
    }
    peers(call).add(configured(peer, options));
  }

  private static Keywords options(Invocation call, Set<String> known) {
    Keywords options = call.keywords(known);
    for (String key : List.of("ENDPOINT_CLASSNAME", "DATA")) {
      options
          .get(key)
          .ifPresent(
              value -> {
                throw value
                    .position()
                    .error(
                        key
                            + " is for a ReplicationEndpoint, and Basalt runs none. Read the"
                            + " table's change stream instead.");
              });
    }
    return options;
  }

  private static boolean isEnabled(Argument state) {
    return switch (state.text().toUpperCase(Locale.ROOT)) {
      case "ENABLED" -> true;
      case "DISABLED" -> false;
      default -> throw state.expected("'ENABLED' or 'DISABLED'");
    };
  }

  private static Peer configured(Peer peer, Keywords options) {
    Peer changed = peer;
    for (ScriptValue.Entry entry : options.get("CONFIG").map(Argument::entries).orElse(List.of())) {
      changed = changed.with(entry.key().toText(), entry.value().text());
    }
    return changed;
  }

  private static void setReplicated(Invocation call, boolean isReplicated) {
    TableName table = call.lastTableName();
    if (isReplicated) {
      peers(call).createOnPeers(table);
    }
    call.admin()
        .alterTable(
            table,
            schema ->
                new TableSchema(
                    table,
                    schema.families().stream()
                        .map(
                            family ->
                                family.with(
                                    FamilySchema.REPLICATION_SCOPE, isReplicated ? "1" : "0"))
                        .toList(),
                    schema.options()));
    call.out()
        .line(
            isReplicated
                ? "The replication of table '" + table + "' successfully enabled"
                : "Replication of table '" + table + "' successfully disabled.");
  }
}

package basalt.shell.commands;

import basalt.api.RegionInfo;
import basalt.api.admin.BalanceResult;
import basalt.api.admin.ServerMetrics;
import basalt.api.admin.ServerName;
import basalt.shell.language.Argument;
import basalt.shell.language.ScriptValue;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Moving regions between servers. */
final class PlacementCommands {
  private PlacementCommands() {}

  static void addTo(Commands commands) {
    commands.addAction("move", PlacementCommands::move);
    commands.addAction("compact_rs", PlacementCommands::compactServer);
    commands.add("balancer", PlacementCommands::balance);
    commands.addAction("decommission_regionservers", PlacementCommands::decommission);
    commands.addAction(
        "recommission_regionserver",
        call ->
            call.admin()
                .recommission(
                    server(call, call.next("a server")),
                    call.rest().stream().map(name -> RegionCommands.region(call, name)).toList()));
    commands.add("list_decommissioned_regionservers", PlacementCommands::listDecommissioned);
  }

  private static void move(Invocation call) {
    RegionInfo region = RegionCommands.region(call, call.next("a region"));
    Optional<ServerName> destination = call.optional().map(name -> server(call, name));
    call.end();
    call.admin().move(region, destination);
  }

  private static void compactServer(Invocation call) {
    ServerName name = server(call, call.next("a server"));
    boolean isMajor = call.optional().map(Argument::flag).orElse(false);
    call.end();
    call.admin().metrics().servers().stream()
        .filter(server -> server.name().equals(name))
        .flatMap(server -> server.regions().stream())
        .forEach(region -> call.admin().compact(region.region(), Optional.empty(), isMajor));
  }

  private static ScriptValue balance(Invocation call) {
    boolean isDryRun = false;
    for (Argument option : call.rest()) {
      if (!Set.of("dry_run", "force", "ignore_rit").contains(option.text())) {
        throw option.position().error("balancer takes 'dry_run', or nothing.");
      }
      isDryRun |= option.text().equals("dry_run");
    }
    BalanceResult result = call.admin().balance(isDryRun);
    call.out()
        .line(
            result.ran()
                ? "Balancer ran"
                : "Balancer did not run. It is switched off, or a server is recovering.");
    call.out()
        .line(
            "Moves calculated: "
                + result.movesPlanned()
                + ", moves executed: "
                + result.movesMade());
    return new ScriptValue.Truth(result.ran());
  }

  private static void decommission(Invocation call) {
    List<Argument> arguments = call.rest();
    call.admin()
        .decommission(
            arguments.stream()
                .filter(name -> !(name.value() instanceof ScriptValue.Truth))
                .map(name -> server(call, name))
                .toList(),
            arguments.stream().anyMatch(flag -> flag.value().equals(new ScriptValue.Truth(true))));
  }

  private static ScriptValue listDecommissioned(Invocation call) {
    call.end();
    return call.listing(
        "DECOMMISSIONED REGION SERVERS",
        call.admin().decommissioned().stream().map(ServerName::toString).toList());
  }

  /** Takes {@code host,port,startcode}, or as much of its start as picks one server. */
  private static ServerName server(Invocation call, Argument name) {
    List<ServerName> live =
        call.admin().metrics().servers().stream().map(ServerMetrics::name).toList();
    List<ServerName> matching =
        live.stream()
            .filter(server -> (server + ",").startsWith(name.text().replace(':', ',') + ","))
            .toList();
    if (matching.size() != 1) {
      throw name.position().error("This must name one of the live servers " + live + ".");
    }
    return matching.get(0);
  }
}

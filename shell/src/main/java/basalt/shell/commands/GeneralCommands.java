package basalt.shell.commands;

import basalt.api.admin.ClusterMetrics;
import basalt.api.admin.RegionMetrics;
import basalt.api.admin.ServerMetrics;
import basalt.api.filter.FilterLanguage;
import basalt.shell.language.Argument;
import basalt.shell.language.ScriptValue;
import basalt.shell.output.Printer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Help, and the state of the servers. */
final class GeneralCommands {
  private static final Set<String> STATUS_FORMS = Keywords.names("summary simple detailed");

  private GeneralCommands() {}

  static void addTo(Commands commands) {
    commands.addAction("help", Help::show);
    commands.addAction(
        "table_help",
        call ->
            Help.show(
                new Invocation(
                    "help",
                    List.of(new Argument(ScriptValue.of("get_table"), call.position())),
                    call.position(),
                    call.session())));
    commands.add("status", GeneralCommands::status);
    commands.add("version", call -> say(call, "version", call.session().version()));
    commands.add(
        "whoami",
        call ->
            say(
                call,
                "user",
                call.admin()
                    .access()
                    .user()
                    .map(user -> user + " (auth:TLS)")
                    .orElse(System.getProperty("user.name") + " (auth:SIMPLE)")));
    commands.add(
        "list_liveservers",
        call ->
            call.listing(
                "SERVERNAME",
                call.admin().metrics().servers().stream()
                    .map(server -> server.name().toString())
                    .toList()));
    commands.add(
        "show_filters",
        call -> {
          FilterLanguage.filterNames().forEach(call.out()::line);
          return ScriptValue.ofTexts(List.copyOf(FilterLanguage.filterNames()));
        });
  }

  private static ScriptValue say(Invocation call, String key, String text) {
    call.end();
    call.out().line(text);
    return call.hash(Map.of(key, ScriptValue.of(text)));
  }

  private static ScriptValue status(Invocation call) {
    Optional<Argument> form = call.optional();
    if (form.filter(one -> one.text().equals("replication")).isPresent()) {
      return PeerListings.status(call);
    }
    call.end();
    if (form.isPresent() && !STATUS_FORMS.contains(form.get().text())) {
      throw form.get().expected("'summary', 'simple', 'detailed' or 'replication'");
    }
    ClusterMetrics cluster = call.admin().metrics();
    List<ServerMetrics> servers = cluster.servers();
    int regions = servers.stream().mapToInt(server -> server.regions().size()).sum();
    Printer out = call.out();
    if (form.isEmpty() || form.get().text().equals("summary")) {
      out.line(
          String.format(
              Locale.ROOT,
              "1 active master, %d backup masters, %d servers, 0 dead, %.4f average load",
              servers.size() - 1,
              servers.size(),
              (double) regions / servers.size()));
    } else {
      out.line(
          "active master:  " + cluster.master().address() + " " + cluster.master().startCode());
      out.line(servers.size() + " live servers");
      servers.forEach(server -> show(server, form.get().text().equals("detailed"), out));
      out.line("0 dead servers");
    }
    return call.hash(
        Map.of(
            "master",
            ScriptValue.of(cluster.master().address()),
            "servers",
            ScriptValue.ofTexts(servers.stream().map(server -> server.name().address()).toList()),
            "regions",
            ScriptValue.of(regions)));
  }

  private static void show(ServerMetrics server, boolean withRegions, Printer out) {
    out.line("    " + server.name().address() + " " + server.name().startCode());
    out.line(
        "        numberOfOnlineRegions="
            + server.regions().size()
            + ", usedHeapMB="
            + (server.usedHeapBytes() >> 20)
            + ", maxHeapMB="
            + (server.maxHeapBytes() >> 20));
    for (RegionMetrics region : withRegions ? server.regions() : List.<RegionMetrics>of()) {
      out.line("        \"" + region.region() + "\"");
      out.line(
          "            numberOfStores="
              + region.families()
              + ", numberOfStorefiles="
              + region.storeFiles()
              + ", storefileSizeMB="
              + (region.storeFileBytes() >> 20)
              + ", memstoreSizeMB="
              + (region.memtableBytes() >> 20)
              + ", readRequestsCount="
              + region.reads()
              + ", writeRequestsCount="
              + region.writes());
    }
  }
}

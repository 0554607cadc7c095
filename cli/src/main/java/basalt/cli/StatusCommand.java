package basalt.cli;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.TableName;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.NodeStatus.Figure;
import basalt.api.admin.TableStatus;
import basalt.api.replication.Feed;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code basalt status}. */
@Command(
    name = "status",
    description =
        "Shows nodes, tables, running work and problems. Exits with 1 if there is a problem.")
final class StatusCommand implements Callable<Integer> {
  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Override
  public Integer call() {
    try (Database database = connection.open()) {
      List<NodeStatus> nodes = database.admin().status();
      print(
          List.of("NODE", "ROLE", "REGIONS", "REQUESTS", "HEAP", "MEMTABLES", "CACHE"),
          nodes.stream().map(StatusCommand::node));
      Map<TableName, SortedMap<Bytes, NodeStatus.Family>> sizes =
          NodeStatus.families(
              nodes.stream()
                  .flatMap(
                      node ->
                          Stream.concat(
                              node.regions().stream(), node.activity().closedRegions().stream())));
      Map<TableName, Long> open =
          nodes.stream()
              .flatMap(node -> node.regions().stream())
              .collect(Collectors.groupingBy(NodeStatus.Region::table, Collectors.counting()));
      print(
          List.of("TABLE", "STATE", "OPEN REGIONS", "DISK", "MEMORY"),
          database.admin().tables().stream()
              .filter(table -> !table.name().equals(TableName.META))
              .map(
                  table ->
                      table(
                          table,
                          open.getOrDefault(table.name(), 0L),
                          sizes.getOrDefault(table.name(), new TreeMap<>()).values())));
      print(
          List.of("RUNNING", "NODE", "DONE", "OF"),
          nodes.stream()
              .flatMap(
                  node ->
                      node.tasks().stream()
                          .map(
                              task ->
                                  List.of(
                                      task.kind().name().toLowerCase(Locale.ROOT).replace('_', ' '),
                                      node.name().address(),
                                      (int) (100 * task.progress()) + "%",
                                      task.subject()))));
      print(
          List.of("PEER", "TABLE", "LAG", "ROWS SENT", "REGIONS TO COPY"),
          NodeStatus.feedsOf(nodes).stream().map(StatusCommand::feed));
      List<List<String>> problems =
          nodes.stream()
              .flatMap(
                  node ->
                      node.problems().stream()
                          .map(problem -> List.of(node.name().address(), problem)))
              .toList();
      print(List.of("NODE", "PROBLEM"), problems.stream());
      System.out.println(problems.isEmpty() ? "Basalt is healthy." : "Basalt needs attention.");
      return problems.isEmpty() ? 0 : 1;
    }
  }

  private static List<String> node(NodeStatus node) {
    BiFunction<Figure, Figure, String> use =
        (used, max) -> size(node.figure(used)) + " of " + size(node.figure(max));
    return List.of(
        node.name().address(),
        node.isMaster() ? "master" : "member",
        Integer.toString(node.regions().size()),
        Long.toString(node.latencies().stream().mapToLong(NodeStatus.Latency::requests).sum()),
        use.apply(Figure.HEAP_USED_BYTES, Figure.HEAP_MAX_BYTES),
        use.apply(Figure.MEMTABLE_USED_BYTES, Figure.MEMTABLE_MAX_BYTES),
        use.apply(Figure.CACHE_USED_BYTES, Figure.CACHE_MAX_BYTES));
  }

  private static List<String> table(
      TableStatus table, long openRegions, Collection<NodeStatus.Family> families) {
    return List.of(
        table.name().toString(),
        table.enabled() ? "enabled" : "disabled",
        Long.toString(openRegions),
        size(families.stream().mapToLong(NodeStatus.Family::fileBytes).sum()),
        size(families.stream().mapToLong(NodeStatus.Family::memtableBytes).sum()));
  }

  private static List<String> feed(Feed feed) {
    return List.of(
        feed.peer(),
        feed.table().toString(),
        feed.lagMillis() + " ms",
        Long.toString(feed.rows()),
        Long.toString(feed.copying()));
  }

  private static String size(long bytes) {
    return bytes < 10 << 20
        ? (bytes >> 10) + " kB"
        : bytes < 10L << 30 ? (bytes >> 20) + " MB" : (bytes >> 30) + " GB";
  }

  /** Prints nothing if there are no rows. */
  private static void print(List<String> header, Stream<List<String>> rows) {
    List<List<String>> lines = Stream.concat(Stream.of(header), rows).toList();
    if (lines.size() > 1) {
      String format =
          IntStream.range(0, header.size())
              .mapToObj(
                  column ->
                      "%-"
                          + lines.stream()
                              .mapToInt(line -> line.get(column).length())
                              .max()
                              .orElseThrow()
                          + "s")
              .collect(Collectors.joining("  "));
      lines.forEach(line -> System.out.println(format.formatted(line.toArray()).stripTrailing()));
      System.out.println();
    }
  }
}

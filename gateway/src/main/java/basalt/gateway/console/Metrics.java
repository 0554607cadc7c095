package basalt.gateway.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.admin.NodeStatus;
import basalt.api.admin.NodeStatus.Family;
import basalt.api.admin.NodeStatus.Latency;
import basalt.api.admin.NodeStatus.Task;
import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.GatewayRequest;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;

/** All nodes' figures in Prometheus's text format. No label holds a row key. */
final class Metrics {
  private static final String GAUGE = "gauge";
  private static final String COUNTER = "counter";

  private final List<NodeStatus> nodes;
  private final PrintWriter out;

  /** Takes one sample of the metric at hand, with its labels as names and values in turn. */
  private interface Samples {
    void add(String suffix, Number value, String... labels);
  }

  private Metrics(List<NodeStatus> nodes, PrintWriter out) {
    this.nodes = nodes;
    this.out = out;
  }

  static void send(GatewayRequest request, GatewayReply reply) throws IOException {
    List<NodeStatus> nodes = request.admin().status();
    reply.send(
        200,
        "text/plain; version=0.0.4; charset=utf-8",
        stream -> {
          PrintWriter out = new PrintWriter(stream, false, UTF_8);
          new Metrics(nodes, out).write();
          if (out.checkError()) {
            throw new IOException("The client has gone.");
          }
        });
  }

  private void write() {
    gauge(
        "node_up",
        "Whether a member of the cluster answers.",
        node -> node.figures().isEmpty() ? 0 : 1);
    gauge("node_master", "Whether the node is the master.", node -> node.isMaster() ? 1 : 0);
    gauge(
        "problems",
        "Things that an operator must look into. basalt status lists them.",
        node -> node.problems().size());
    gauge("regions", "Regions in service.", node -> node.regions().size());
    for (NodeStatus.Figure figure : NodeStatus.Figure.values()) {
      figure(figure);
    }
    metric(
        "request_duration_seconds",
        "histogram",
        "Time inside the node of gets, writes, pages of scans and endpoint calls.",
        (node, samples) -> node.latencies().forEach(latency -> histogram(latency, samples)));
    metric(
        "tasks",
        GAUGE,
        "Background work that is running.",
        (node, samples) -> {
          for (Task.Kind kind : Task.Kind.values()) {
            samples.add(
                "",
                node.tasks().stream().filter(task -> task.kind() == kind).count(),
                "kind",
                DisplayText.name(kind));
          }
        });
    perFamily("family_store_files", "Store files.", Family::files);
    perFamily("family_disk_bytes", "Size of store files.", Family::fileBytes);
    perFamily("family_memtable_bytes", "Size of memtables.", Family::memtableBytes);
  }

  private void figure(NodeStatus.Figure figure) {
    boolean counts =
        switch (figure) {
          case CACHE_HITS, CACHE_MISSES, SLOW_REQUESTS, SCRUBBED_BYTES, SCRUB_PASSES -> true;
          default -> false;
        };
    String help =
        switch (figure) {
          case HEAP_USED_BYTES -> "Heap in use, garbage included.";
          case HEAP_MAX_BYTES -> "Limit of the heap.";
          case MEMTABLE_USED_BYTES -> "Memory of writes that are not yet flushed.";
          case MEMTABLE_MAX_BYTES -> "Limit of all memtables.";
          case MEMTABLE_PINNED_BYTES -> "Memory of flushed memtables that open scans still read.";
          case CACHE_USED_BYTES -> "Memory of cached blocks.";
          case CACHE_MAX_BYTES -> "Limit of the cache.";
          case CACHE_HITS -> "Blocks that reads found in the cache.";
          case CACHE_MISSES -> "Blocks that reads took from the disk.";
          case SLOW_REQUESTS -> "Requests that took slow.request.time or longer.";
          case SCRUBBED_BYTES -> "Size of the files that the scrub found whole.";
          case SCRUB_PASSES -> "Scrubs that have ended.";
          case DAMAGED_FILES -> "Store files in use that the scrub found damaged.";
        };
    metric(
        DisplayText.name(figure) + (counts ? "_total" : ""),
        counts ? COUNTER : GAUGE,
        help,
        (node, samples) ->
            Optional.ofNullable(node.figures().get(figure))
                .ifPresent(value -> samples.add("", value)));
  }

  private static void histogram(Latency latency, Samples samples) {
    String operation = DisplayText.name(latency.operation());
    long count = 0;
    for (int bucket = 0; bucket < Latency.BUCKETS; bucket++) {
      count += latency.counts().get(bucket);
      String bound =
          bucket == Latency.BUCKETS - 1
              ? "+Inf"
              : BigDecimal.valueOf(Latency.boundMicros(bucket), 6).toPlainString();
      samples.add("_bucket", count, "operation", operation, "le", bound);
    }
    samples.add("_sum", latency.totalNanos() / 1e9, "operation", operation);
    samples.add("_count", count, "operation", operation);
  }

  private void perFamily(String name, String help, ToLongFunction<Family> value) {
    metric(
        name,
        GAUGE,
        help,
        (node, samples) ->
            NodeStatus.families(node.regions().stream())
                .forEach(
                    (table, families) ->
                        families
                            .values()
                            .forEach(
                                family ->
                                    samples.add(
                                        "",
                                        value.applyAsLong(family),
                                        "table",
                                        table.toString(),
                                        "family",
                                        family.name().toString()))));
  }

  private void gauge(String name, String help, ToLongFunction<NodeStatus> value) {
    metric(name, GAUGE, help, (node, samples) -> samples.add("", value.applyAsLong(node)));
  }

  private void metric(
      String name, String type, String help, BiConsumer<NodeStatus, Samples> source) {
    out.print("# HELP basalt_" + name + " " + help + "\n# TYPE basalt_" + name + " " + type + "\n");
    for (NodeStatus node : nodes) {
      source.accept(
          node,
          (suffix, value, labels) -> {
            out.print("basalt_" + name + suffix + "{node=" + quoted(node.name().address()));
            for (int i = 0; i < labels.length; i += 2) {
              out.print("," + labels[i] + "=" + quoted(labels[i + 1]));
            }
            out.print("} " + value + "\n");
          });
    }
  }

  private static String quoted(String label) {
    return '"' + label.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
  }
}

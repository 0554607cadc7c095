package basalt.gateway.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.TableName;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.NodeStatus.Family;
import basalt.api.admin.NodeStatus.Latency;
import basalt.api.admin.NodeStatus.Task;
import basalt.api.replication.Feed;
import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.GatewayRequest;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * All nodes' figures in Prometheus's text format. No label holds a row key.
 *
 * <p>Nodes and tables come and go, so each scrape fills a registry of its own from the nodes'
 * statuses. That also keeps Micrometer out of the start and of requests.
 */
final class Metrics {
  private static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";
  private static final String PREFIX = "basalt_";
  private static final Pattern VALUE = Pattern.compile("(?<=} )[\\d.E-]+(?=\n)");
  private static final Pattern BOUND = Pattern.compile("(?<=,le=\")[\\d.E-]+(?=\"} \\d+\n)");
  private static final List<Double> BOUNDS_SECONDS =
      IntStream.range(0, Latency.BUCKETS)
          .mapToObj(
              bucket ->
                  bucket == Latency.BUCKETS - 1
                      ? Double.POSITIVE_INFINITY
                      : Latency.boundMicros(bucket) / 1e6)
          .toList();

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  private Metrics(List<NodeStatus> nodes) {
    nodes.forEach(this::add);
    registry.getPrometheusRegistry().register(() -> durations(nodes));
  }

  static void send(GatewayRequest request, GatewayReply reply) throws IOException {
    Metrics metrics = new Metrics(request.admin().status());
    String text = withPlainNumbers(metrics.registry.scrape(CONTENT_TYPE));
    reply.send(200, CONTENT_TYPE, stream -> stream.write(text.getBytes(UTF_8)));
  }

  /** A shell script can compare 1 and 2147483648, but not the library's 1.0 and 2.147483648E9. */
  private static String withPlainNumbers(String text) {
    String values =
        VALUE
            .matcher(text)
            .replaceAll(
                value -> new BigDecimal(value.group()).stripTrailingZeros().toPlainString());
    return BOUND
        .matcher(values)
        .replaceAll(bound -> String.format(Locale.ROOT, "%.6f", Double.valueOf(bound.group())));
  }

  private void add(NodeStatus node) {
    Tags tags = Tags.of("node", node.name().address());
    gauge(
        "node_up",
        "Whether a member of the cluster answers.",
        tags,
        node.figures().isEmpty() ? 0 : 1);
    gauge("node_master", "Whether the node is the master.", tags, node.isMaster() ? 1 : 0);
    gauge(
        "problems",
        "Things that an operator must look into. basalt status lists them.",
        tags,
        node.problems().size());
    gauge("regions", "Regions in service.", tags, node.regions().size());
    gauge("queries", "SQL statements that are running.", tags, node.activity().queries().size());
    node.figures().forEach((figure, value) -> add(figure, tags, value));
    node.feeds().forEach(feed -> add(feed, tags));
    for (Task.Kind kind : Task.Kind.values()) {
      long running = node.tasks().stream().filter(task -> task.kind() == kind).count();
      gauge(
          "tasks",
          "Background work that is running.",
          tags.and("kind", DisplayText.name(kind)),
          running);
    }
    NodeStatus.families(node.regions().stream())
        .forEach(
            (table, families) -> families.values().forEach(family -> add(table, family, tags)));
  }

  private void add(Feed feed, Tags ofNode) {
    Tags tags = ofNode.and("peer", feed.peer(), "table", feed.table().toString());
    gauge("peer_lag_millis", "Age of the oldest change that a peer lacks.", tags, feed.lagMillis());
    gauge(
        "peer_failing", "Whether sending to a peer fails.", tags, feed.problem().isEmpty() ? 0 : 1);
    gauge(
        "peer_copying_regions", "Regions that a peer has yet to get whole.", tags, feed.copying());
    counter("peer_sent_rows", "Changes of rows that a peer has taken.", tags, feed.rows());
    counter("peer_sent_bytes", "Size of the changes that a peer has taken.", tags, feed.bytes());
  }

  private void add(TableName table, Family family, Tags ofNode) {
    Tags tags = ofNode.and("table", table.toString(), "family", family.name().toString());
    gauge("family_store_files", "Store files.", tags, family.files());
    gauge("family_disk_bytes", "Size of store files.", tags, family.fileBytes());
    gauge("family_memtable_bytes", "Size of memtables.", tags, family.memtableBytes());
  }

  private void add(NodeStatus.Figure figure, Tags tags, long value) {
    String name = DisplayText.name(figure);
    switch (figure) {
      case CACHE_HITS,
          CACHE_MISSES,
          SLOW_REQUESTS,
          SCRUBBED_BYTES,
          SCRUB_PASSES,
          RECEIVED_ROWS,
          COMMITS,
          CONFLICTS ->
          counter(name, helpOf(figure), tags, value);
      default -> gauge(name, helpOf(figure), tags, value);
    }
  }

  private void counter(String name, String help, Tags tags, long value) {
    Counter.builder(PREFIX + name)
        .description(help)
        .tags(tags)
        .register(registry)
        .increment((double) value);
  }

  private void gauge(String name, String help, Tags tags, long value) {
    Gauge.builder(PREFIX + name, () -> value).description(help).tags(tags).register(registry);
  }

  /** No meter takes buckets that were counted elsewhere, so they go to the registry beneath. */
  private static HistogramSnapshot durations(List<NodeStatus> nodes) {
    HistogramSnapshot.Builder histogram =
        HistogramSnapshot.builder()
            .name(PREFIX + "request_duration_seconds")
            .help("Time inside the node of gets, writes, pages of scans and endpoint calls.");
    for (NodeStatus node : nodes) {
      for (Latency latency : node.latencies()) {
        String operation = DisplayText.name(latency.operation());
        histogram.dataPoint(
            HistogramDataPointSnapshot.builder()
                .labels(Labels.of("node", node.name().address(), "operation", operation))
                .classicHistogramBuckets(
                    ClassicHistogramBuckets.of(BOUNDS_SECONDS, latency.counts()))
                .sum(latency.totalNanos() / 1e9)
                .build());
      }
    }
    return histogram.build();
  }

  private static String helpOf(NodeStatus.Figure figure) {
    return switch (figure) {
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
      case RECEIVED_ROWS -> "Changes of rows that were stored for other sites.";
      case LAST_RECEIVED_MILLIS -> "When the last change of another site was stored.";
      case LAST_RECEIVED_AGE_MILLIS -> "Age of that change by then.";
      case COMMITS -> "Transactions that were committed.";
      case CONFLICTS -> "Transactions that were refused for a conflict.";
    };
  }
}

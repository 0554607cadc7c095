package basalt.api.admin;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.api.admin.NodeStatus.Family;
import basalt.api.admin.NodeStatus.Figure;
import basalt.api.admin.NodeStatus.Latency;
import basalt.api.admin.NodeStatus.Operation;
import basalt.api.admin.NodeStatus.Region;
import basalt.api.admin.NodeStatus.SlowRequest;
import basalt.api.admin.NodeStatus.Task;
import basalt.api.codec.UntaggedReader;
import basalt.api.codec.UntaggedWriter;
import basalt.api.replication.Feed;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** {@link NodeStatus} as it travels: each record's fields in order, by a {@link UntaggedWriter}. */
public final class NodeStatusCodec {
  private static final Set<Figure> FIRST_FIGURES =
      EnumSet.range(Figure.HEAP_USED_BYTES, Figure.DAMAGED_FILES);

  private NodeStatusCodec() {}

  public static Bytes encode(List<NodeStatus> nodes) {
    UntaggedWriter out = new UntaggedWriter();
    out.putList(nodes, node -> write(out, node));
    // What a client of the first release does not know comes last, where it has stopped reading.
    if (nodes.stream()
        .anyMatch(
            node ->
                !node.feeds().isEmpty()
                    || !node.activity().equals(Activity.NONE)
                    || !FIRST_FIGURES.containsAll(node.figures().keySet()))) {
      for (NodeStatus node : nodes) {
        writeFigures(out, node, false);
        out.putList(node.feeds(), feed -> write(out, feed));
        ActivityCodec.write(out, node.activity());
      }
    }
    return out.toBytes();
  }

  public static List<NodeStatus> decode(Bytes encoded) {
    return UntaggedReader.read(
        encoded,
        () -> "A node's status is malformed.",
        in ->
            in.getList(() -> node(in)).stream()
                .map(node -> in.hasMore() ? withLaterFields(in, node) : node)
                .toList());
  }

  private static void write(UntaggedWriter out, NodeStatus node) {
    out.putText(node.name().host()).putLongs(node.name().port(), node.name().startCode());
    out.putBoolean(node.isMaster());
    writeFigures(out, node, true);
    out.putList(node.latencies(), latency -> write(out, latency));
    out.putList(node.regions(), region -> write(out, region));
    out.putList(node.tasks(), task -> write(out, task));
    out.putList(node.slowRequests(), slow -> write(out, slow));
    out.putList(node.problems(), out::putText);
  }

  private static void writeFigures(UntaggedWriter out, NodeStatus node, boolean areFirst) {
    out.putList(
        node.figures().entrySet().stream()
            .filter(one -> FIRST_FIGURES.contains(one.getKey()) == areFirst)
            .toList(),
        one -> out.putEnum(one.getKey()).putLongs(one.getValue()));
  }

  private static void write(UntaggedWriter out, Latency latency) {
    out.putEnum(latency.operation()).putList(latency.counts(), out::putLongs);
    out.putLongs(latency.totalNanos());
  }

  static void write(UntaggedWriter out, Region region) {
    out.putText(region.table().toString()).putLongs(region.id(), region.reads(), region.writes());
    out.putList(
        region.families(),
        one ->
            out.putBytes(one.name()).putLongs(one.files(), one.fileBytes(), one.memtableBytes()));
  }

  private static void write(UntaggedWriter out, Task task) {
    out.putEnum(task.kind()).putText(task.subject());
    out.putLongs(task.ageMillis()).putDouble(task.progress());
  }

  private static void write(UntaggedWriter out, SlowRequest slow) {
    out.putEnum(slow.operation()).putText(slow.table().toString()).putBytes(slow.row());
    out.putLongs(slow.actions(), slow.ageMillis(), slow.tookMillis());
  }

  private static void write(UntaggedWriter out, Feed feed) {
    out.putText(feed.peer()).putText(feed.table().toString());
    out.putLongs(feed.lagMillis(), feed.rows(), feed.bytes(), feed.sentMillis(), feed.copying())
        .putText(feed.problem());
  }

  private static NodeStatus node(UntaggedReader in) {
    return new NodeStatus(
        new ServerName(in.getText(), (int) in.getLong(), in.getLong()),
        in.getBoolean(),
        figures(in),
        in.getList(() -> latency(in)),
        in.getList(() -> region(in)),
        in.getList(() -> task(in)),
        in.getList(() -> slowRequest(in)),
        List.of(),
        Activity.NONE,
        in.getList(in::getText));
  }

  private static NodeStatus withLaterFields(UntaggedReader in, NodeStatus node) {
    Map<Figure, Long> figures = figures(in);
    figures.putAll(node.figures());
    return node.with(figures, in.getList(() -> feed(in)), ActivityCodec.read(in));
  }

  private static Map<Figure, Long> figures(UntaggedReader in) {
    Map<Figure, Long> figures = new EnumMap<>(Figure.class);
    for (int left = in.getInt(); left > 0; left--) {
      figures.put(in.getEnum(Figure.class), in.getLong());
    }
    return figures;
  }

  private static Latency latency(UntaggedReader in) {
    return new Latency(in.getEnum(Operation.class), in.getList(in::getLong), in.getLong());
  }

  static Region region(UntaggedReader in) {
    return new Region(
        TableName.of(in.getText()),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getList(() -> new Family(in.getBytes(), in.getLong(), in.getLong(), in.getLong())));
  }

  private static Task task(UntaggedReader in) {
    return new Task(in.getEnum(Task.Kind.class), in.getText(), in.getLong(), in.getDouble());
  }

  private static SlowRequest slowRequest(UntaggedReader in) {
    return new SlowRequest(
        in.getEnum(Operation.class),
        TableName.of(in.getText()),
        in.getBytes(),
        in.getLong(),
        in.getLong(),
        in.getLong());
  }

  private static Feed feed(UntaggedReader in) {
    return new Feed(
        in.getText(),
        TableName.of(in.getText()),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getText());
  }
}

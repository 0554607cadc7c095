package basalt.api.admin;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.TableName;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** {@link NodeStatus} as it travels. */
public final class NodeStatusCodec {
  private interface Writer<T> {
    void write(T value) throws IOException;
  }

  private interface Reader<T> {
    T read() throws IOException;
  }

  private NodeStatusCodec() {}

  public static Bytes encode(List<NodeStatus> nodes) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream stream = new DataOutputStream(bytes)) {
      Out out = new Out(stream);
      out.list(nodes, out::node);
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
    return Bytes.wrap(bytes.toByteArray());
  }

  public static List<NodeStatus> decode(Bytes encoded) {
    try (DataInputStream stream = new DataInputStream(new ByteArrayInputStream(encoded.array()))) {
      In in = new In(stream);
      return in.list(in::node);
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
  }

  private record Out(DataOutputStream stream) {
    void node(NodeStatus node) throws IOException {
      text(node.name().host()).numbers(node.name().port(), node.name().startCode());
      stream.writeBoolean(node.isMaster());
      list(
          node.figures().entrySet(),
          figure -> text(figure.getKey().name()).numbers(figure.getValue()));
      list(
          node.latencies(),
          latency ->
              text(latency.operation().name())
                  .list(latency.counts(), stream::writeLong)
                  .numbers(latency.totalNanos()));
      list(node.regions(), this::region);
      list(
          node.tasks(),
          task ->
              text(task.kind().name())
                  .text(task.subject())
                  .numbers(task.ageMillis(), Double.doubleToLongBits(task.progress())));
      list(
          node.slowRequests(),
          slow ->
              text(slow.operation().name())
                  .text(slow.table().toString())
                  .bytes(slow.row())
                  .numbers(slow.actions(), slow.ageMillis(), slow.tookMillis()));
      list(node.problems(), this::text);
    }

    private void region(NodeStatus.Region region) throws IOException {
      text(region.table().toString()).numbers(region.id(), region.reads(), region.writes());
      list(
          region.families(),
          family ->
              bytes(family.name())
                  .numbers(family.files(), family.fileBytes(), family.memtableBytes()));
    }

    <T> Out list(Collection<T> values, Writer<T> writer) throws IOException {
      stream.writeInt(values.size());
      for (T value : values) {
        writer.write(value);
      }
      return this;
    }

    private Out text(String text) throws IOException {
      return bytes(Bytes.of(text));
    }

    private Out bytes(Bytes bytes) throws IOException {
      stream.writeInt(bytes.length());
      stream.write(bytes.array());
      return this;
    }

    private void numbers(long... numbers) throws IOException {
      for (long number : numbers) {
        stream.writeLong(number);
      }
    }
  }

  private record In(DataInputStream stream) {
    NodeStatus node() throws IOException {
      return new NodeStatus(
          new ServerName(text(), (int) number(), number()),
          stream.readBoolean(),
          list(() -> Map.entry(NodeStatus.Figure.valueOf(text()), number())).stream()
              .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)),
          list(() -> new NodeStatus.Latency(operation(), list(this::number), number())),
          list(
              () ->
                  new NodeStatus.Region(table(), number(), number(), number(), list(this::family))),
          list(
              () ->
                  new NodeStatus.Task(
                      NodeStatus.Task.Kind.valueOf(text()), text(), number(), stream.readDouble())),
          list(
              () ->
                  new NodeStatus.SlowRequest(
                      operation(), table(), bytes(), number(), number(), number())),
          list(this::text));
    }

    <T> List<T> list(Reader<T> reader) throws IOException {
      List<T> values = new ArrayList<>();
      for (int left = stream.readInt(); left > 0; left--) {
        values.add(reader.read());
      }
      return values;
    }

    private NodeStatus.Family family() throws IOException {
      return new NodeStatus.Family(bytes(), number(), number(), number());
    }

    private NodeStatus.Operation operation() throws IOException {
      return NodeStatus.Operation.valueOf(text());
    }

    private TableName table() throws IOException {
      return TableName.of(text());
    }

    private String text() throws IOException {
      return bytes().toText();
    }

    private Bytes bytes() throws IOException {
      return Bytes.wrap(stream.readNBytes(stream.readInt()));
    }

    private long number() throws IOException {
      return stream.readLong();
    }
  }
}

package basalt.server.node;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.NodeStatusCodec;
import basalt.api.admin.RegionMetrics;
import basalt.api.admin.ServerMetrics;
import basalt.api.admin.ServerName;
import basalt.api.admin.TrafficSample;
import basalt.api.schema.TableSchema;
import basalt.master.placement.Orders;
import basalt.master.placement.Report;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import basalt.storage.region.RegionIndexes;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The calls between nodes, both ends. A request is the protocol's version, the node that it is
 * meant for, and then the argument.
 */
public final class RemoteNode implements NodeLink {
  private static final int VERSION = 1;
  private static final Duration QUICK = Duration.ofSeconds(3);
  private static final Duration SLOW = Duration.ofSeconds(30);
  private static final Duration LONG = Duration.ofMinutes(10);

  private record Method<Q, A>(String name, Form<Q> request, Form<A> answer, Duration timeout) {}

  private record Compaction(RegionInfo region, Optional<Bytes> family, boolean major) {}

  private static final Form<Compaction> COMPACTION =
      new Form<>(
          (out, compaction) -> {
            Form.REGION.write(out, compaction.region());
            Form.BYTES.optional().write(out, compaction.family());
            out.putBoolean(compaction.major());
          },
          in ->
              new Compaction(
                  Form.REGION.read(in), Form.BYTES.optional().read(in), in.getBoolean()));

  private record Build(RegionInfo region, long index, Bytes from) {}

  private static final Form<Build> BUILD =
      new Form<>(
          (out, build) -> {
            Form.REGION.write(out, build.region());
            out.putVarint(build.index());
            out.putBytes(build.from());
          },
          in -> new Build(Form.REGION.read(in), in.getVarint(), in.getBytes()));

  private static final Form<RegionIndexes.Step> STEP =
      new Form<>(
          (out, step) -> {
            out.putBytes(step.nextRow());
            out.putLong(Double.doubleToLongBits(step.share()));
          },
          in -> new RegionIndexes.Step(in.getBytes(), Double.longBitsToDouble(in.getLong())));

  private record RegionFile(RegionInfo region, String path) {}

  private static final Form<RegionFile> REGION_FILE =
      new Form<>(
          (out, file) -> {
            Form.REGION.write(out, file.region());
            out.putText(file.path());
          },
          in -> new RegionFile(Form.REGION.read(in), in.getText()));

  /** Stands for no argument, or no result. */
  private static final Form<Boolean> NOTHING = new Form<>((out, none) -> {}, in -> true);

  private static final Method<Orders, Report> OBEY =
      new Method<>("Obey", Form.ORDERS, Form.REPORT, SLOW);
  private static final Method<List<RegionInfo>, Boolean> EXPECT =
      new Method<>("Expect", Form.REGION.list(), NOTHING, QUICK);
  private static final Method<List<RegionInfo>, Boolean> FLUSH =
      new Method<>("Flush", Form.REGION.list(), NOTHING, LONG);
  private static final Method<Compaction, Boolean> COMPACT =
      new Method<>("Compact", COMPACTION, NOTHING, SLOW);
  private static final Method<RegionInfo, Optional<Bytes>> SPLIT_POINT =
      new Method<>("SplitPoint", Form.REGION, Form.BYTES.optional(), SLOW);
  private static final Method<Build, RegionIndexes.Step> BUILD_INDEX =
      new Method<>("BuildIndex", BUILD, STEP, SLOW);
  private static final Method<RegionInfo, RegionMetrics> METRICS =
      new Method<>("Metrics", Form.REGION, Form.REGION_METRICS, SLOW);
  private static final Method<Boolean, ServerMetrics> STATUS =
      new Method<>("Status", NOTHING, Form.SERVER_METRICS, QUICK);
  private static final Method<Boolean, Bytes> REPORT =
      new Method<>("Report", NOTHING, Form.BYTES, QUICK);
  private static final Method<Boolean, Long> FILE_CHANGES =
      new Method<>("FileChanges", NOTHING, Form.NUMBER, QUICK);
  private static final Method<List<String>, List<String>> FILES_IN_USE =
      new Method<>("FilesInUse", Form.TEXT.list(), Form.TEXT.list(), QUICK);
  private static final Method<Boolean, Boolean> SET_COMPACTIONS =
      new Method<>("SetCompactions", Form.BOOLEAN, Form.BOOLEAN, SLOW);
  private static final Method<ServerName, Boolean> RELIEVE =
      new Method<>("Relieve", Form.NODE, NOTHING, LONG);

  private static final Method<Long, Bytes> TRAFFIC =
      new Method<>("Traffic", Form.NUMBER, Form.BYTES, QUICK);
  private static final Method<TableSchema, Boolean> CHECK_COPROCESSORS =
      new Method<>("CheckCoprocessors", Form.TABLE_OPTIONS, NOTHING, LONG);

  private static final Method<Boolean, Boolean> MEND = new Method<>("Mend", NOTHING, NOTHING, LONG);
  private static final Method<RegionFile, Boolean> SALVAGE =
      new Method<>("Salvage", REGION_FILE, NOTHING, LONG);

  private final Peers peers;
  private final ServerName node;

  public RemoteNode(Peers peers, ServerName node) {
    this.peers = peers;
    this.node = node;
  }

  /**
   * Returns the answering end, by method name.
   *
   * @param relieve has the master move all regions off the given node
   */
  public static Map<String, UnaryOperator<Bytes>> methods(
      ServerName self, NodeLink link, Consumer<ServerName> relieve) {
    return Map.ofEntries(
        answer(self, OBEY, link::obey),
        answer(self, EXPECT, doing(link::expect)),
        answer(self, FLUSH, doing(link::flush)),
        answer(self, COMPACT, doing(one -> link.compact(one.region(), one.family(), one.major()))),
        answer(self, SPLIT_POINT, link::splitPoint),
        answer(self, BUILD_INDEX, one -> link.buildIndex(one.region(), one.index(), one.from())),
        answer(self, METRICS, link::metrics),
        answer(self, STATUS, none -> link.status()),
        answer(self, REPORT, none -> NodeStatusCodec.encode(List.of(link.report()))),
        answer(self, FILE_CHANGES, none -> link.fileChanges()),
        answer(self, FILES_IN_USE, link::filesInUse),
        answer(self, SET_COMPACTIONS, link::setCompactionsEnabled),
        answer(
            self, TRAFFIC, millis -> TrafficSample.encode(link.traffic(Duration.ofMillis(millis)))),
        answer(self, CHECK_COPROCESSORS, doing(link::checkCoprocessors)),
        answer(self, MEND, doing(none -> link.mend())),
        answer(self, SALVAGE, doing(file -> link.salvage(file.region(), file.path()))),
        answer(self, RELIEVE, doing(relieve)));
  }

  private static <Q> Function<Q, Boolean> doing(Consumer<Q> action) {
    return argument -> {
      action.accept(argument);
      return true;
    };
  }

  private static <Q, A> Map.Entry<String, UnaryOperator<Bytes>> answer(
      ServerName self, Method<Q, A> method, Function<Q, A> handler) {
    return Map.entry(
        method.name(),
        request -> {
          Encoder out = new Encoder();
          method
              .answer()
              .write(out, handler.apply(parse(self, method, new Decoder(request.array()))));
          return Bytes.wrap(out.toArray());
        });
  }

  private static <Q> Q parse(ServerName self, Method<Q, ?> method, Decoder in) {
    try {
      int version = in.getSize();
      if (version != VERSION) {
        throw ErrorCode.UNSUPPORTED.exception(
            "Node %s speaks version %d to its peers, not %d.", self, VERSION, version);
      }
      ServerName addressee = Form.NODE.read(in);
      if (!addressee.equals(self)) {
        throw ErrorCode.UNAVAILABLE.exception("Node %s has restarted as %s.", addressee, self);
      }
      return method.request().read(in);
    } catch (IndexOutOfBoundsException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception("The %s request is malformed.", method.name());
    }
  }

  private <Q, A> A call(Method<Q, A> method, Q argument) {
    Encoder out = new Encoder();
    out.putVarint(VERSION);
    Form.NODE.write(out, node);
    method.request().write(out, argument);
    Bytes answer = peers.call(node, method.name(), Bytes.wrap(out.toArray()), method.timeout());
    return method.answer().read(new Decoder(answer.array()));
  }

  /** Asks this node, as master, to move all regions off another. */
  public void relieve(ServerName leaving) {
    call(RELIEVE, leaving);
  }

  @Override
  public Report obey(Orders orders) {
    return call(OBEY, orders);
  }

  @Override
  public void expect(List<RegionInfo> regions) {
    call(EXPECT, regions);
  }

  @Override
  public void flush(List<RegionInfo> regions) {
    call(FLUSH, regions);
  }

  @Override
  public void compact(RegionInfo region, Optional<Bytes> family, boolean major) {
    call(COMPACT, new Compaction(region, family, major));
  }

  @Override
  public Optional<Bytes> splitPoint(RegionInfo region) {
    return call(SPLIT_POINT, region);
  }

  @Override
  public RegionIndexes.Step buildIndex(RegionInfo region, long index, Bytes from) {
    return call(BUILD_INDEX, new Build(region, index, from));
  }

  @Override
  public RegionMetrics metrics(RegionInfo region) {
    return call(METRICS, region);
  }

  @Override
  public ServerMetrics status() {
    return call(STATUS, true);
  }

  @Override
  public NodeStatus report() {
    return NodeStatusCodec.decode(call(REPORT, true)).get(0);
  }

  @Override
  public long fileChanges() {
    return call(FILE_CHANGES, true);
  }

  @Override
  public List<String> filesInUse(List<String> paths) {
    return call(FILES_IN_USE, paths);
  }

  @Override
  public boolean setCompactionsEnabled(boolean enabled) {
    return call(SET_COMPACTIONS, enabled);
  }

  @Override
  public List<TrafficSample> traffic(Duration period) {
    return TrafficSample.decode(call(TRAFFIC, TimeUnit.MILLISECONDS.convert(period)));
  }

  @Override
  public void checkCoprocessors(TableSchema schema) {
    call(CHECK_COPROCESSORS, schema);
  }

  @Override
  public void mend() {
    call(MEND, true);
  }

  @Override
  public void salvage(RegionInfo region, String path) {
    call(SALVAGE, new RegionFile(region, path));
  }
}

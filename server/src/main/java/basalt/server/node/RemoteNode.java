package basalt.server.node;

import static basalt.server.catalog.CatalogCodec.decode;
import static basalt.server.catalog.CatalogCodec.encode;
import static basalt.server.node.NodeMessages.decode;
import static basalt.server.node.NodeMessages.encode;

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
import basalt.master.TableShape;
import basalt.master.placement.Orders;
import basalt.master.placement.Report;
import basalt.server.proto.NodeProtos;
import basalt.server.proto.NodeProtos.Answer;
import basalt.server.proto.NodeProtos.Call;
import basalt.server.proto.ProtoBytes;
import basalt.storage.region.RegionIndexes;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The calls between nodes, both ends. */
public final class RemoteNode implements NodeLink {
  private static final Duration QUICK = Duration.ofSeconds(3);
  private static final Duration SLOW = Duration.ofSeconds(30);
  private static final Duration LONG = Duration.ofMinutes(10);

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
    UnaryOperator<Bytes> answering =
        request -> {
          Call call = ProtoBytes.parse(Call.parser(), request);
          ServerName addressee = decode(call.getAddressee());
          if (!addressee.equals(self)) {
            throw ErrorCode.UNAVAILABLE.exception("Node %s has restarted as %s.", addressee, self);
          }
          return ProtoBytes.of(answer(call, link, relieve));
        };
    return Stream.of(Call.KindCase.values())
        .filter(kind -> kind != Call.KindCase.KIND_NOT_SET)
        .collect(Collectors.toMap(RemoteNode::methodOf, kind -> answering));
  }

  /** Spells SPLIT_POINT as SplitPoint. */
  private static String methodOf(Call.KindCase kind) {
    return Stream.of(kind.name().split("_"))
        .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
        .collect(Collectors.joining());
  }

  private static Answer answer(Call call, NodeLink link, Consumer<ServerName> relieve) {
    Answer.Builder answer = Answer.newBuilder();
    switch (call.getKindCase()) {
      case OBEY -> answer.setReport(encode(link.obey(decode(call.getObey()))));
      case EXPECT -> link.expect(decode(call.getExpect()));
      case FLUSH -> link.flush(decode(call.getFlush()));
      case COMPACT -> {
        Call.Compaction asked = call.getCompact();
        Optional<Bytes> family =
            asked.hasFamily() ? Optional.of(ProtoBytes.of(asked.getFamily())) : Optional.empty();
        link.compact(decode(asked.getRegion()), family, asked.getMajor());
      }
      case SPLIT_POINT ->
          link.splitPoint(decode(call.getSplitPoint()))
              .map(ProtoBytes::wrap)
              .ifPresent(answer::setSplitPoint);
      case CUT_POINTS ->
          answer
              .getKeysBuilder()
              .addAllKeys(
                  link
                      .cutPoints(
                          decode(call.getCutPoints().getRegion()), call.getCutPoints().getParts())
                      .stream()
                      .map(ProtoBytes::wrap)
                      .toList());
      case BUILD_INDEX -> {
        Call.IndexBuild asked = call.getBuildIndex();
        RegionIndexes.Step step =
            link.buildIndex(
                decode(asked.getRegion()), asked.getIndex(), ProtoBytes.of(asked.getFrom()));
        answer
            .getIndexStepBuilder()
            .setNextRow(ProtoBytes.wrap(step.nextRow()))
            .setShare(step.share());
      }
      case METRICS -> answer.setRegionMetrics(encode(link.metrics(decode(call.getMetrics()))));
      case STATUS -> answer.setNodeMetrics(encode(link.status()));
      case REPORT ->
          answer.setForClients(ProtoBytes.wrap(NodeStatusCodec.encode(List.of(link.report()))));
      case CANCEL_QUERY -> answer.setWasRunning(link.cancelQuery(call.getCancelQuery()));
      case FILE_CHANGES -> answer.setFileChanges(link.fileChanges());
      case FILES_IN_USE ->
          answer
              .getPathsBuilder()
              .addAllPaths(link.filesInUse(call.getFilesInUse().getPathsList()));
      case SET_COMPACTIONS ->
          answer.setWasEnabled(link.setCompactionsEnabled(call.getSetCompactions()));
      case TRAFFIC ->
          answer.setForClients(
              ProtoBytes.wrap(
                  TrafficSample.encode(link.traffic(Duration.ofMillis(call.getTraffic())))));
      case CHECK_COPROCESSORS ->
          link.checkCoprocessors(decode(call.getCheckCoprocessors()).schema());
      case ANNOUNCE_SNAPSHOT ->
          answer.setHighestSequence(link.announceSnapshot(call.getAnnounceSnapshot()));
      case MEND -> link.mend();
      case SALVAGE ->
          link.salvage(decode(call.getSalvage().getRegion()), call.getSalvage().getPath());
      case RELIEVE -> relieve.accept(decode(call.getRelieve()));
      case KIND_NOT_SET ->
          throw ErrorCode.UNSUPPORTED.exception("This node does not know that call.");
    }
    return answer.build();
  }

  private Call.Builder call() {
    return Call.newBuilder().setAddressee(encode(node));
  }

  private Answer send(Duration timeout, Call.Builder call) {
    Bytes answer =
        peers.call(node, methodOf(call.getKindCase()), ProtoBytes.of(call.build()), timeout);
    return ProtoBytes.parse(Answer.parser(), answer);
  }

  /** Asks this node, as master, to move all regions off another. */
  public void relieve(ServerName leaving) {
    send(LONG, call().setRelieve(encode(leaving)));
  }

  @Override
  public Report obey(Orders orders) {
    return decode(send(SLOW, call().setObey(encode(orders))).getReport());
  }

  @Override
  public long announceSnapshot(long snapshot) {
    return send(QUICK, call().setAnnounceSnapshot(snapshot)).getHighestSequence();
  }

  @Override
  public void expect(List<RegionInfo> regions) {
    send(QUICK, call().setExpect(encode(regions)));
  }

  @Override
  public void flush(List<RegionInfo> regions) {
    send(LONG, call().setFlush(encode(regions)));
  }

  @Override
  public void compact(RegionInfo region, Optional<Bytes> family, boolean major) {
    Call.Compaction.Builder asked = Call.Compaction.newBuilder().setRegion(encode(region));
    family.map(ProtoBytes::wrap).ifPresent(asked::setFamily);
    send(SLOW, call().setCompact(asked.setMajor(major)));
  }

  @Override
  public Optional<Bytes> splitPoint(RegionInfo region) {
    Answer answer = send(SLOW, call().setSplitPoint(encode(region)));
    return answer.hasSplitPoint()
        ? Optional.of(ProtoBytes.of(answer.getSplitPoint()))
        : Optional.empty();
  }

  @Override
  public List<Bytes> cutPoints(RegionInfo region, int parts) {
    Call.Cutting.Builder asked =
        Call.Cutting.newBuilder().setRegion(encode(region)).setParts(parts);
    return send(SLOW, call().setCutPoints(asked)).getKeys().getKeysList().stream()
        .map(ProtoBytes::of)
        .toList();
  }

  @Override
  public RegionIndexes.Step buildIndex(RegionInfo region, long index, Bytes from) {
    Call.IndexBuild.Builder asked = Call.IndexBuild.newBuilder().setRegion(encode(region));
    asked.setIndex(index).setFrom(ProtoBytes.wrap(from));
    Answer.IndexStep step = send(SLOW, call().setBuildIndex(asked)).getIndexStep();
    return new RegionIndexes.Step(ProtoBytes.of(step.getNextRow()), step.getShare());
  }

  @Override
  public RegionMetrics metrics(RegionInfo region) {
    return decode(send(SLOW, call().setMetrics(encode(region))).getRegionMetrics());
  }

  @Override
  public ServerMetrics status() {
    return decode(node, send(QUICK, call().setStatus(true)).getNodeMetrics());
  }

  @Override
  public NodeStatus report() {
    Answer answer = send(QUICK, call().setReport(true));
    return NodeStatusCodec.decode(ProtoBytes.of(answer.getForClients())).get(0);
  }

  @Override
  public boolean cancelQuery(long id) {
    return send(QUICK, call().setCancelQuery(id)).getWasRunning();
  }

  @Override
  public long fileChanges() {
    return send(QUICK, call().setFileChanges(true)).getFileChanges();
  }

  @Override
  public List<String> filesInUse(List<String> paths) {
    NodeProtos.Paths.Builder asked = NodeProtos.Paths.newBuilder().addAllPaths(paths);
    return send(QUICK, call().setFilesInUse(asked)).getPaths().getPathsList();
  }

  @Override
  public boolean setCompactionsEnabled(boolean enabled) {
    return send(SLOW, call().setSetCompactions(enabled)).getWasEnabled();
  }

  @Override
  public List<TrafficSample> traffic(Duration period) {
    Answer answer = send(QUICK, call().setTraffic(TimeUnit.MILLISECONDS.convert(period)));
    return TrafficSample.decode(ProtoBytes.of(answer.getForClients()));
  }

  @Override
  public void checkCoprocessors(TableSchema schema) {
    TableSchema options = new TableSchema(schema.name(), List.of(), schema.options());
    send(LONG, call().setCheckCoprocessors(encode(new TableShape(options, Map.of(), List.of()))));
  }

  @Override
  public void mend() {
    send(LONG, call().setMend(true));
  }

  @Override
  public void salvage(RegionInfo region, String path) {
    Call.RegionFile.Builder file = Call.RegionFile.newBuilder().setRegion(encode(region));
    send(LONG, call().setSalvage(file.setPath(path)));
  }
}

package basalt.server.node;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.access.PolicyCodec;
import basalt.api.admin.CompactionState;
import basalt.api.admin.RegionMetrics;
import basalt.api.admin.ServerMetrics;
import basalt.api.admin.ServerName;
import basalt.api.schema.TableSchema;
import basalt.master.Layout;
import basalt.master.placement.Assignment;
import basalt.master.placement.Orders;
import basalt.master.placement.Placement;
import basalt.master.placement.Report;
import basalt.server.catalog.CatalogCodec;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** How a value is written in a call between nodes, and read again. */
record Form<T>(BiConsumer<Encoder, T> writer, Function<Decoder, T> reader) {
  static final Form<Boolean> BOOLEAN = new Form<>(Encoder::putBoolean, Decoder::getBoolean);
  static final Form<Long> NUMBER = new Form<>(Encoder::putVarint, Decoder::getVarint);
  static final Form<String> TEXT = new Form<>(Encoder::putText, Decoder::getText);
  static final Form<Bytes> BYTES = new Form<>(Encoder::putBytes, Decoder::getBytes);
  static final Form<ServerName> NODE = new Form<>(CatalogCodec::writeNode, CatalogCodec::readNode);

  static final Form<RegionInfo> REGION =
      new Form<>(
          (out, region) -> {
            out.putText(region.table().toString());
            CatalogCodec.writeRegion(out, region);
          },
          in -> CatalogCodec.readRegion(in, TableName.of(in.getText())));

  /** A schema without its families. */
  static final Form<TableSchema> TABLE_OPTIONS =
      new Form<>(
          (out, schema) ->
              CatalogCodec.writeLayout(
                  out,
                  new Layout(
                      new TableSchema(schema.name(), List.of(), schema.options()),
                      Map.of(),
                      List.of())),
          in -> CatalogCodec.readLayout(in).schema());

  static final Form<BasaltException> FAILURE =
      new Form<>(
          (out, failure) -> {
            out.putText(failure.code().name());
            out.putText(failure.getMessage());
          },
          in -> new BasaltException(ErrorCode.valueOf(in.getText()), in.getText(), null));

  static final Form<Report> REPORT =
      new Form<>(
          (out, report) -> {
            NUMBER.byId().write(out, report.recovered());
            FAILURE.byId().write(out, report.failures());
          },
          in -> new Report(NUMBER.byId().read(in), FAILURE.byId().read(in)));

  static final Form<RegionMetrics> REGION_METRICS =
      new Form<>(
          (out, metrics) -> {
            REGION.write(out, metrics.region());
            out.putVarint(metrics.families());
            out.putVarint(metrics.storeFiles());
            out.putVarint(metrics.storeFileBytes());
            out.putVarint(metrics.memtableBytes());
            out.putVarint(metrics.reads());
            out.putVarint(metrics.writes());
            out.putText(metrics.compaction().name());
            out.putVarint(metrics.lastMajorCompactionMillis());
            out.putLong(Double.doubleToLongBits(metrics.locality()));
          },
          in ->
              new RegionMetrics(
                  REGION.read(in),
                  in.getSize(),
                  in.getSize(),
                  in.getVarint(),
                  in.getVarint(),
                  in.getVarint(),
                  in.getVarint(),
                  CompactionState.valueOf(in.getText()),
                  in.getVarint(),
                  Double.longBitsToDouble(in.getLong())));

  static final Form<ServerMetrics> SERVER_METRICS =
      new Form<>(
          (out, metrics) -> {
            NODE.write(out, metrics.name());
            out.putVarint(metrics.usedHeapBytes());
            out.putVarint(metrics.maxHeapBytes());
            REGION_METRICS.list().write(out, metrics.regions());
          },
          in ->
              new ServerMetrics(
                  NODE.read(in), in.getVarint(), in.getVarint(), REGION_METRICS.list().read(in)));

  /** A table's schema goes once, with the regions of it that the node is to hold. */
  static final Form<Orders> ORDERS =
      new Form<>(
          (out, orders) -> {
            NODE.write(out, orders.node());
            out.putVarint(orders.masterEpoch());
            out.putVarint(orders.version());
            out.putList(
                orders.assignments().stream()
                    .collect(Collectors.groupingBy(one -> one.region().table()))
                    .values(),
                ofTable -> writeAssignments(out, ofTable));
            out.putBytes(PolicyCodec.encode(orders.policy()));
          },
          in -> {
            ServerName node = NODE.read(in);
            return new Orders(
                node,
                in.getVarint(),
                in.getVarint(),
                in.getList(() -> readAssignments(in, node)).stream().flatMap(List::stream).toList(),
                PolicyCodec.decodePolicy(in.getBytes()));
          });

  void write(Encoder out, T value) {
    writer.accept(out, value);
  }

  T read(Decoder in) {
    return reader.apply(in);
  }

  Form<List<T>> list() {
    return new Form<>(
        (out, values) -> out.putList(values, value -> write(out, value)),
        in -> in.getList(() -> read(in)));
  }

  Form<Optional<T>> optional() {
    return new Form<>(
        (out, value) -> list().write(out, value.stream().toList()),
        in -> list().read(in).stream().findFirst());
  }

  private Form<Map<Long, T>> byId() {
    return new Form<>(
        (out, values) ->
            out.putList(
                values.entrySet(),
                entry -> {
                  out.putVarint(entry.getKey());
                  write(out, entry.getValue());
                }),
        in ->
            in.getList(() -> Map.entry(in.getVarint(), read(in))).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
  }

  private static void writeAssignments(Encoder out, List<Assignment> ofTable) {
    Assignment first = ofTable.get(0);
    CatalogCodec.writeLayout(
        out,
        new Layout(
            first.schema(), first.familyIds(), ofTable.stream().map(Assignment::region).toList()));
    for (Assignment assignment : ofTable) {
      out.putVarint(assignment.epoch());
      NODE.list().write(out, assignment.placement().logs());
      out.putBoolean(assignment.online());
    }
  }

  private static List<Assignment> readAssignments(Decoder in, ServerName node) {
    Layout layout = CatalogCodec.readLayout(in);
    List<Assignment> assignments = new ArrayList<>();
    for (RegionInfo region : layout.regions()) {
      Placement placement = new Placement(region, node, in.getVarint(), NODE.list().read(in));
      assignments.add(
          new Assignment(placement, layout.schema(), layout.familyIds(), in.getBoolean()));
    }
    return assignments;
  }
}

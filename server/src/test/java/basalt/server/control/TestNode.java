package basalt.server.control;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Nonce;
import basalt.api.RegionInfo;
import basalt.api.Scan;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.admin.RegionLocation;
import basalt.runtime.Clock;
import basalt.runtime.NodeRuntime;
import basalt.runtime.Randomness;
import basalt.server.Node;
import basalt.server.coordination.LocalCoordinator;
import basalt.server.settings.Settings;
import basalt.storage.bulk.SalvageSteps;
import basalt.storage.io.Decoder;
import basalt.storage.io.Disk;
import basalt.storage.io.Encoder;
import basalt.storage.io.ManualClock;
import basalt.storage.read.Step;
import basalt.storage.view.RegionRead;
import basalt.wire.request.Deadline;
import basalt.wire.request.EndpointCall;
import basalt.wire.request.Request;
import basalt.wire.request.WriteGroup;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** A single node on a simulated disk, with plain ways to write and read cells. */
final class TestNode implements AutoCloseable {
  final ManualClock clock = new ManualClock();
  final Master admin;

  private final Node node;

  TestNode(Disk disk) throws IOException {
    this(disk, "16kb");
  }

  TestNode(Disk disk, String segmentSize) throws IOException {
    node =
        Node.open(
            disk,
            NodeRuntime.of(clock, Randomness.SYSTEM),
            Settings.of(Map.of("log.segment.size", segmentSize)),
            LocalCoordinator.withoutNetwork(NodeRuntime.of(clock, Randomness.SYSTEM)));
    admin = node.admin();
  }

  List<RegionInfo> regions(TableName table) {
    return admin.regions(table).stream().map(RegionLocation::region).toList();
  }

  RegionInfo regionOf(TableName table, String row) {
    return regions(table).stream()
        .filter(region -> region.range().contains(Bytes.of(row)))
        .findFirst()
        .orElseThrow();
  }

  void put(TableName table, String row, String family, String value) {
    Write write = Write.of(Mutation.put(Bytes.of(row)).value(family, "q", Bytes.of(value)).build());
    write(node, regionOf(table, row), write);
  }

  /** Makes one attempt, on this very node. */
  static void write(Node node, RegionInfo region, Write write) {
    WriteGroup group = node.dispatcher().startWrites();
    call(node, new Request.WriteRows(region.name(), write, Nonce.NONE, group));
    BasaltException.await(group.finish());
  }

  static <R> R call(Node node, Request<R> request) {
    return node.dispatcher().call(request, Deadline.after(Clock.SYSTEM, Duration.ofMinutes(1)));
  }

  List<String> salvage() {
    return salvage(node);
  }

  /** Has a master accept the loss of whatever is damaged, and returns its report. */
  static List<String> salvage(Node master) {
    BiFunction<String, Consumer<Encoder>, Decoder> step =
        (method, request) ->
            new Decoder(
                call(
                        master,
                        new Request.CallEndpoint(
                            RegionInfo.META.name(),
                            new EndpointCall(
                                KeyRange.ALL,
                                SalvageSteps.SERVICE,
                                method,
                                Encoder.encode(request))))
                    .array());
    Decoder files = step.apply(SalvageSteps.FILES, out -> out.putVarint(0));
    List<String> paths =
        files.getList(() -> Map.entry(files.getText(), files.getVarint()).getKey());
    Decoder report = step.apply(SalvageSteps.ACCEPT, out -> out.putList(paths, out::putText));
    return report.getList(report::getText);
  }

  /** Returns once a major compaction is done. */
  void compact(RegionInfo region) {
    node.regions().serving(region.name(), true).compact(null, true).join();
  }

  /** Returns the newest values of a table, keyed {@code row/family}. */
  SortedMap<String, String> cells(TableName table) {
    SortedMap<String, String> cells = new TreeMap<>();
    for (RegionInfo region : regions(table)) {
      try (RegionRead read =
          node.regions().serving(region.name(), true).scan(Scan.of(region.range()), true)) {
        for (Step step = read.reader().advance();
            step != Step.END;
            step = read.reader().advance()) {
          if (step == Step.CELL) {
            Cell cell = read.reader().cell().toCell();
            assertThat(cells.put(cell.row() + "/" + cell.family(), cell.value().toText())).isNull();
          }
        }
      }
    }
    return cells;
  }

  @Override
  public void close() {
    try {
      node.close();
    } catch (BasaltException expectedOnADeadDisk) {
      return;
    }
  }
}

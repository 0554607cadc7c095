package basalt.server.monitor;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.ServerName;
import basalt.api.replication.Feed;
import basalt.api.schema.FamilySchema;
import basalt.runtime.Heap;
import basalt.server.replication.Replicator;
import basalt.storage.Engine;
import basalt.storage.file.Codecs;
import basalt.storage.region.Region;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Puts together a node's {@link NodeStatus}. */
public record Monitor(
    ServerName self,
    Engine engine,
    RequestTimes times,
    Scrub scrub,
    Replicator replicator,
    ActivityLog log) {
  /** Takes why each region that should be open is not. */
  public NodeStatus status(List<String> unopened) {
    List<Region> regions = List.copyOf(engine.regions());
    List<String> damage =
        engine.storeFiles().stream()
            .flatMap(file -> file.damage().stream())
            .map(BasaltException::getMessage)
            .sorted()
            .toList();

    Map<NodeStatus.Figure, Long> figures = new EnumMap<>(engine.figures());
    figures.putAll(log.figures());
    figures.put(NodeStatus.Figure.HEAP_USED_BYTES, Heap.usedBytes());
    figures.put(NodeStatus.Figure.HEAP_MAX_BYTES, Heap.MAX_BYTES);
    figures.put(NodeStatus.Figure.SLOW_REQUESTS, times.slowCount());
    figures.put(NodeStatus.Figure.SCRUBBED_BYTES, scrub.checkedBytes());
    figures.put(NodeStatus.Figure.SCRUB_PASSES, scrub.passes());
    figures.put(NodeStatus.Figure.DAMAGED_FILES, (long) damage.size());
    List<String> problems = new ArrayList<>(damage);
    problems.addAll(unopened);
    regions.stream()
        .flatMap(region -> region.spec().schema().families().stream())
        .map(FamilySchema::compression)
        .distinct()
        .forEach(codec -> Codecs.failureOf(codec).ifPresent(problems::add));
    engine.refusal().ifPresent(refusal -> problems.add(refusal.getMessage()));
    regions.forEach(
        region -> region.flushFailure().ifPresent(failure -> problems.add(failure.getMessage())));
    List<Feed> feeds = replicator.feeds();
    feeds.stream()
        .filter(feed -> !feed.problem().isEmpty())
        .map(
            feed ->
                "Peer %s is %d s behind with table %s. %s"
                    .formatted(feed.peer(), feed.lagMillis() / 1000, feed.table(), feed.problem()))
        .forEach(problems::add);
    List<NodeStatus.Region> open =
        regions.stream().filter(Region::isOnline).map(Region::status).toList();
    return new NodeStatus(
        self,
        false,
        figures,
        times.latencies(),
        open,
        engine.tasks().list(),
        times.slowRequests(name -> tableOf(name, regions)),
        feeds,
        log.activity(open),
        problems);
  }

  /** The name is as a client sent it: full, encoded, or nonsense. */
  private static Optional<TableName> tableOf(Bytes name, List<Region> regions) {
    String text = name.toText();
    if (!text.contains(",")) {
      return regions.stream()
          .map(Region::info)
          .filter(region -> region.encodedName().equals(text))
          .map(RegionInfo::table)
          .findFirst();
    }
    try {
      return Optional.of(RegionInfo.tableOf(name));
    } catch (BasaltException e) {
      return Optional.empty();
    }
  }
}

package basalt.server.control;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.admin.CompactionState;
import basalt.api.admin.RegionMetrics;
import basalt.master.Assignment;
import basalt.master.Command;
import basalt.storage.Engine;
import basalt.storage.region.Region;
import basalt.storage.region.RegionSpec;
import basalt.storage.region.RegionStats;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The regions that this node holds. Any thread may look; one at a time may command. */
final class HostedRegions {
  private static final Logger LOG = LoggerFactory.getLogger(HostedRegions.class);

  private final Engine engine;
  private final Map<Long, Hosted> byId = new ConcurrentHashMap<>();
  private final Map<Bytes, Hosted> byName = new ConcurrentHashMap<>();

  private record Hosted(Assignment assignment, Region region) {}

  HostedRegions(Engine engine) {
    this.engine = engine;
  }

  static RegionSpec spec(Assignment assignment) {
    return new RegionSpec(
        assignment.region(), assignment.epoch(), assignment.schema(), assignment.familyIds());
  }

  List<Assignment> report() {
    return byId.values().stream().map(Hosted::assignment).toList();
  }

  /** Runs all the commands, and then throws the first failure: one bad region stops no other. */
  void run(List<Command> commands) {
    BasaltException failure = null;
    try {
      // Only for speed: opening many regions at once reads their folder once.
      engine.host(
          commands.stream()
              .filter(Command.Host.class::isInstance)
              .map(command -> spec(((Command.Host) command).assignment()))
              .toList());
    } catch (IOException | BasaltException e) {
      LOG.debug("Opening the regions one by one", e);
    }
    for (Command command : commands) {
      try {
        run(command);
      } catch (IOException | BasaltException e) {
        failure = failure == null ? BasaltException.from(e) : failure;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  /** Stops the region's reads and writes. Only a later command starts them again. */
  void takeOffline(RegionInfo region) throws IOException {
    Hosted hosted = byId.get(region.id());
    if (hosted != null) {
      host(hosted.assignment().offline());
    }
  }

  void setCompactionsEnabled(boolean enabled) {
    engine.setCompactionsEnabled(enabled);
  }

  Optional<Assignment> find(Bytes fullOrEncodedName) {
    return Optional.ofNullable(byName.get(fullOrEncodedName)).map(Hosted::assignment);
  }

  Region serving(Bytes fullOrEncodedName) {
    Hosted hosted = byName.get(fullOrEncodedName);
    if (hosted == null || !hosted.assignment().online()) {
      throw notServing(fullOrEncodedName);
    }
    return hosted.region();
  }

  Region serving(RegionInfo region) {
    return serving(region.name());
  }

  /** Flushes the regions side by side, and waits for them all. */
  void flushAll(List<RegionInfo> regions) {
    Map<Region, CompletableFuture<Boolean>> flushes =
        held(regions).distinct().collect(Collectors.toMap(region -> region, Region::flush));
    flushes.forEach(
        (region, flush) -> {
          try {
            BasaltException.await(flush);
          } catch (BasaltException e) {
            // A region that was released meanwhile has handed its data on, or is deleted.
            if (byId.containsKey(region.info().id())) {
              throw e;
            }
          }
        });
  }

  void requestFlush(List<RegionInfo> regions) {
    held(regions).forEach(Region::requestFlush);
  }

  Optional<Bytes> splitPoint(RegionInfo region) {
    return serving(region).splitPoint();
  }

  /** Returns the metrics of the regions in service, oldest first. */
  List<RegionMetrics> metrics() {
    return byId.values().stream()
        .filter(hosted -> hosted.assignment().online())
        .map(HostedRegions::metrics)
        .sorted(Comparator.comparingLong(metrics -> metrics.region().id()))
        .toList();
  }

  RegionMetrics metrics(RegionInfo region) {
    Hosted hosted = byId.get(region.id());
    if (hosted == null || !hosted.assignment().online()) {
      throw notServing(region.name());
    }
    return metrics(hosted);
  }

  private static RegionMetrics metrics(Hosted hosted) {
    RegionStats stats = hosted.region().stats();
    CompactionState minor = stats.compactingMinor() ? CompactionState.MINOR : CompactionState.NONE;
    return new RegionMetrics(
        hosted.assignment().region(),
        stats.families(),
        stats.files(),
        stats.fileBytes(),
        stats.memtableBytes(),
        stats.reads(),
        stats.writes(),
        stats.compactingMajor() ? minor.and(CompactionState.MAJOR) : minor,
        stats.lastMajorCompactionMillis());
  }

  private void run(Command command) throws IOException {
    if (command instanceof Command.Host host) {
      host(host.assignment());
    } else if (command instanceof Command.Release release) {
      namesOf(release.region()).forEach(byName::remove);
      byId.remove(release.region().id());
      engine.release(release.region().id());
    }
  }

  private void host(Assignment assignment) throws IOException {
    engine.host(List.of(spec(assignment)));
    Region region = requireNonNull(engine.region(assignment.region().id()));
    region.setOnline(assignment.online());
    Hosted hosted = new Hosted(assignment, region);
    byId.put(assignment.region().id(), hosted);
    namesOf(assignment.region()).forEach(name -> byName.put(name, hosted));
  }

  private Stream<Region> held(List<RegionInfo> regions) {
    return regions.stream()
        .flatMap(region -> Stream.ofNullable(byId.get(region.id())))
        .map(Hosted::region);
  }

  private static List<Bytes> namesOf(RegionInfo region) {
    return List.of(region.name(), Bytes.of(region.encodedName()));
  }

  private static BasaltException notServing(Bytes name) {
    return ErrorCode.NOT_SERVING.exception(
        "Region %s is not served here. It has split or merged, or its table is disabled or gone.",
        name);
  }
}

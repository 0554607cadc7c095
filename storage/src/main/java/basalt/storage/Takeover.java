package basalt.storage;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.admin.NodeStatus;
import basalt.storage.io.Decoder;
import basalt.storage.io.FileWork;
import basalt.storage.io.Format;
import basalt.storage.layout.RegionSpec;
import basalt.storage.log.LogReader;
import basalt.storage.manifest.Manifests;
import basalt.storage.offline.Loss;
import basalt.storage.region.Region;
import basalt.storage.region.Resources;
import basalt.storage.region.Tasks;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Opens regions that other engines held before. In this order:
 *
 * <ol>
 *   <li>Fence the logs of the former owners, which can then neither add to them nor retire them.
 *   <li>Read each region's newest manifest.
 *   <li>Read each log once, and apply the records of these regions.
 *   <li>Publish a manifest of the new epoch, so that none that a former owner publishes late
 *       counts. A region that needs no log was handed over, and does this while it serves.
 * </ol>
 *
 * A failure stops only the regions that it concerns.
 */
final class Takeover {
  private final Resources resources;
  private final Map<Long, List<String>> logsByRegion = new HashMap<>();
  private final Map<String, String> fencedFolders = new HashMap<>();
  private final Map<Long, Region> opened = new ConcurrentHashMap<>();
  private final Map<Long, BasaltException> failures = new ConcurrentHashMap<>();

  Takeover(Resources resources, List<RegionSpec> specs, Function<RegionSpec, List<String>> logsOf) {
    this.resources = resources;
    specs.forEach(spec -> logsByRegion.put(spec.info().id(), logsOf.apply(spec)));
    logsByRegion.values().stream().flatMap(List::stream).distinct().forEach(this::fence);
    Manifests manifests = new Manifests(resources.disk());
    try {
      FileWork.forEach(resources.disk(), specs, spec -> open(spec, manifests));
      replayLogs();
      FileWork.forEach(resources.disk(), List.copyOf(opened.values()), this::claim);
    } catch (IOException e) {
      fail(List.copyOf(opened.keySet()), e);
    }
  }

  Map<Long, Region> opened() {
    return opened;
  }

  Map<Long, BasaltException> failures() {
    return failures;
  }

  private void fence(String log) {
    try {
      fencedFolders.put(log, resources.disk().fence(log));
    } catch (IOException e) {
      fail(logsByRegion.keySet().stream().filter(id -> logsOf(id).contains(log)).toList(), e);
    }
  }

  private void open(RegionSpec spec, Manifests manifests) {
    long id = spec.info().id();
    try {
      if (!failures.containsKey(id)) {
        opened.put(id, Region.open(spec, manifests, resources));
      }
    } catch (IOException | BasaltException e) {
      fail(List.of(id), e);
    }
  }

  /** Each region's first log, then each one's second, and so on: a region's writes keep order. */
  private void replayLogs() {
    int rounds = logsByRegion.values().stream().mapToInt(List::size).max().orElse(0);
    for (int round = 0; round < rounds; round++) {
      Map<String, Map<Long, Region>> byLog = new TreeMap<>();
      for (Map.Entry<Long, Region> region : opened.entrySet()) {
        List<String> logs = logsOf(region.getKey());
        if (round < logs.size()) {
          byLog
              .computeIfAbsent(logs.get(round), log -> new HashMap<>())
              .put(region.getKey(), region.getValue());
        }
      }
      byLog.forEach(this::replay);
    }
  }

  private void replay(String log, Map<Long, Region> regions) {
    try (Tasks.Running task =
        resources
            .tasks()
            .start(NodeStatus.Task.Kind.RECOVERY, regions.size() + " regions from " + log)) {
      Map<RegionInfo, Long> sequences = new HashMap<>();
      regions.values().forEach(region -> sequences.put(region.info(), region.lastSequence()));
      List<Loss> losses;
      try (Replay replay =
          new Replay(
              resources.runtime().scheduler(),
              regions,
              resources.budget().limitBytes() / 32,
              this::flushIfMemoryIsShort)) {
        losses =
            LogLosses.replay(
                resources.disk(),
                requireNonNull(fencedFolders.get(log)),
                sequences,
                new LogReader.Listener() {
                  @Override
                  public void onRecord(Decoder record) {
                    replay.add(record);
                  }

                  @Override
                  public void onProgress(double share) {
                    task.advance(share, 1);
                  }
                });
        replay.finish();
      }
      for (Loss loss : losses) {
        fail(List.of(loss.region().id()), ErrorCode.DAMAGED.exception("%s", loss.cause()));
      }
    } catch (IOException | BasaltException e) {
      fail(regions.keySet(), e);
    }
  }

  /** The share keeps files from being tiny when it is the regions in service that fill memory. */
  private void flushIfMemoryIsShort() {
    long limit = resources.budget().limitBytes();
    if (resources.budget().unflushedBytes() > limit
        && opened.values().stream().mapToLong(Region::activeBytes).sum() > limit / 8) {
      opened.values().forEach(Region::spillReplayed);
    }
  }

  private void claim(Region region) {
    try {
      region.claim(logsOf(region.info().id()).isEmpty());
    } catch (IOException | BasaltException e) {
      fail(List.of(region.info().id()), e);
    }
  }

  private List<String> logsOf(long regionId) {
    return logsByRegion.getOrDefault(regionId, List.of());
  }

  private void fail(Collection<Long> regionIds, Exception cause) {
    for (long id : regionIds) {
      BasaltException failure = BasaltException.from(cause);
      failures.putIfAbsent(
          id, failure.code() == ErrorCode.DAMAGED ? Format.withRemedy(failure) : failure);
      Region region = opened.remove(id);
      if (region != null) {
        region.close();
      }
    }
  }
}

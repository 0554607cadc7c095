package basalt.storage.offline;

import basalt.api.BasaltException;
import basalt.api.Bucket;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.changes.Inheritance;
import basalt.runtime.Clock;
import basalt.storage.cell.Family;
import basalt.storage.file.StoreFile;
import basalt.storage.file.StoreFiles;
import basalt.storage.io.Disk;
import basalt.storage.io.FileWork;
import basalt.storage.io.Format;
import basalt.storage.manifest.ChangeHistory;
import basalt.storage.manifest.FileName;
import basalt.storage.manifest.History;
import basalt.storage.manifest.Manifest;
import basalt.storage.manifest.Manifests;
import basalt.storage.manifest.Sweeper;
import basalt.storage.transaction.Intent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Creates regions from the files of others, for the master. The {@link Sweeper} must not look for
 * garbage between a {@link #create} and the moment those regions count as live.
 */
public final class RegionFiles {
  private final Disk disk;
  private final Clock clock;
  private final StoreFiles files;

  public RegionFiles(Disk disk, Clock clock, StoreFiles files) {
    this.disk = disk;
    this.clock = clock;
    this.files = files;
  }

  /**
   * Durably creates regions, each sharing what the sources have flushed within its range. No data
   * is copied.
   *
   * @param sources regions that do not overlap each other; none for empty regions
   */
  public void create(List<RegionInfo> targets, List<RegionInfo> sources, Inheritance inheritance)
      throws IOException {
    create(targets, sources, inheritance, 0);
  }

  /** The same, for regions that only transactions from a snapshot on may read. */
  public void create(
      List<RegionInfo> targets,
      List<RegionInfo> sources,
      Inheritance inheritance,
      long firstSnapshot)
      throws IOException {
    Manifests manifests = new Manifests(disk);
    Map<Bucket, NavigableMap<Bytes, Manifest>> byBucket = new HashMap<>();
    for (RegionInfo source : sources) {
      byBucket
          .computeIfAbsent(source.bucket(), bucket -> new TreeMap<>())
          .put(source.range().start(), manifests.of(source).manifest());
    }
    FileWork.forEach(
        disk,
        targets,
        target -> {
          NavigableMap<Bytes, Manifest> byStart =
              byBucket.getOrDefault(target.bucket(), new TreeMap<>());
          manifests.create(
              target,
              derive(
                  target.range(),
                  overlapping(byStart, target.range()),
                  inheritance,
                  firstSnapshot));
        });
    for (String folder :
        targets.stream().map(target -> FileName.folderOf(target.table())).distinct().toList()) {
      disk.syncFolder(folder);
    }
  }

  private static Collection<Manifest> overlapping(
      NavigableMap<Bytes, Manifest> byStart, KeyRange range) {
    NavigableMap<Bytes, Manifest> tail =
        byStart.tailMap(
            Objects.requireNonNullElse(byStart.floorKey(range.start()), range.start()), true);
    return (range.end().isEmpty() ? tail : tail.headMap(range.end())).values();
  }

  private Manifest derive(
      KeyRange range, Collection<Manifest> sources, Inheritance inheritance, long firstSnapshot) {
    List<Manifest.Entry> entries = new ArrayList<>();
    long flushedSequence = sources.stream().mapToLong(Manifest::flushedSequence).max().orElse(0);
    // One parent's sequence numbers say nothing about the other's rows.
    History merged = new History(sources.size() > 1 ? flushedSequence : 0, 0, firstSnapshot);
    for (Manifest source : sources) {
      if (inheritance == Inheritance.ROWS && !source.intents().stream().allMatch(Intent::isBatch)) {
        throw ErrorCode.SNAPSHOT_FAILED.exception(
            "The table was disabled while a transaction was committing. Enable it, so that this can"
                + " end.");
      }
      for (Manifest.Entry entry : source.entries()) {
        KeyRange shared = entry.range().intersect(range);
        long changesId = source.changes().familyId();
        boolean holdsChanges = changesId != 0 && entry.familyId() == changesId;
        if (inheritance != (holdsChanges ? Inheritance.ROWS : Inheritance.CHANGES)
            && (Family.holdsEntries(entry.familyId())
                ? !shared.isEmpty()
                : shared.overlaps(entry.summary().rows()))) {
          entries.add(shared.equals(entry.range()) ? entry : narrow(entry, shared));
        }
      }
    }
    long lastStamp = sources.stream().mapToLong(Manifest::lastStamp).max().orElse(0);
    ChangeHistory changes =
        inheritance == Inheritance.ROWS ? ChangeHistory.NONE : changesOf(sources).within(range);
    if (inheritance == Inheritance.CHANGES && !sources.isEmpty()) {
      lastStamp = Math.max(lastStamp + 1, clock.millis());
      changes = changes.with(new ChangeHistory.Truncation(range, lastStamp));
    }
    return new Manifest(
        flushedSequence,
        lastStamp,
        sources.stream()
            .mapToLong(Manifest::createdMillis)
            .filter(millis -> millis > 0)
            .min()
            .orElse(0),
        sources.stream().mapToLong(Manifest::lastMajorMillis).min().orElse(0),
        0,
        entries,
        sources.stream().map(Manifest::history).reduce(merged, History::and),
        inheritance == Inheritance.CHANGES || inheritance == Inheritance.ROWS
            ? List.of()
            : Intent.within(range, sources.stream().flatMap(source -> source.intents().stream())),
        changes);
  }

  /** A source may have yet to learn of the newest stream, whose family has the lowest id. */
  private static ChangeHistory changesOf(Collection<Manifest> sources) {
    long familyId =
        sources.stream().mapToLong(source -> source.changes().familyId()).min().orElse(0);
    return sources.stream()
        .map(source -> source.changes().orStart(familyId, source.lastStamp()))
        .reduce(ChangeHistory::and)
        .orElse(ChangeHistory.NONE);
  }

  private Manifest.Entry narrow(Manifest.Entry entry, KeyRange range) {
    StoreFile file = entry.acquire(files);
    try {
      return new Manifest.Entry(
          entry.familyId(),
          entry.path(),
          entry.fileBytes(),
          entry.summary(),
          range,
          Family.holdsEntries(entry.familyId()) ? entry.sliceBytes() / 2 : bytesIn(file, range));
    } finally {
      file.release();
    }
  }

  /** It is only an estimate, for which damage should not stop a split. */
  private static long bytesIn(StoreFile file, KeyRange range) {
    try {
      return file.bytesIn(range);
    } catch (BasaltException e) {
      Format.requireDamage(e);
      return file.sizeBytes() / 2;
    }
  }

  public RegionSalvage salvage() {
    return new RegionSalvage(disk, clock, files);
  }
}

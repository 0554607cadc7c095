package basalt.storage;

import basalt.api.RegionInfo;
import basalt.storage.io.Decoder;
import basalt.storage.io.Disk;
import basalt.storage.io.SetAside;
import basalt.storage.log.Gap;
import basalt.storage.log.LogMark;
import basalt.storage.log.LogReader;
import basalt.storage.offline.Loss;
import basalt.storage.write.LogRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Works out which regions lose writes by the gaps in one log. A gap spares a region if its batch
 * had no record of that region, if the log's mark shows that the region had nothing unflushed, or
 * if the region's next record follows on from its last. One thread at a time.
 */
public final class LogLosses implements LogReader.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(LogLosses.class);

  private static final class Track {
    final RegionInfo region;
    final long sequenceAtStart;
    final List<Seen> open = new ArrayList<>(0);
    long sequence;

    Track(RegionInfo region, long sequence) {
      this.region = region;
      this.sequenceAtStart = sequence;
      this.sequence = sequence;
    }
  }

  /** A gap, and the stamps of the records on either side of it. */
  private static final class Seen {
    final Gap gap;
    final long fromMillis;
    long toMillis = Long.MAX_VALUE;

    Seen(Gap gap, long fromMillis) {
      this.gap = gap;
      this.fromMillis = fromMillis;
    }
  }

  private final Map<Long, Track> tracks = new HashMap<>();
  private final List<Seen> latest = new ArrayList<>();
  private final List<Loss> losses = new ArrayList<>();
  private final LogReader.Listener next;
  private long lastStamp;

  private LogLosses(Map<RegionInfo, Long> sequences, LogReader.Listener next) {
    this.next = next;
    sequences.forEach((region, sequence) -> tracks.put(region.id(), new Track(region, sequence)));
  }

  /**
   * Reads a fenced log past any gaps, and returns the losses that no operator has accepted.
   *
   * @param sequences the last write that each region has without this log. They are raised by it.
   * @param listener gets every record that is left
   */
  public static List<Loss> replay(
      Disk disk, String folder, Map<RegionInfo, Long> sequences, LogReader.Listener listener)
      throws IOException {
    LogLosses found = new LogLosses(sequences, listener);
    LogReader.replay(disk, folder, found);
    if (found.tracks.values().stream().anyMatch(track -> !track.open.isEmpty())) {
      found.settleOpenGaps(LogMark.read(disk, folder));
    }
    found.tracks.values().forEach(track -> sequences.put(track.region, track.sequence));
    if (found.losses.isEmpty()) {
      return List.of();
    }
    SetAside accepted = new SetAside(disk);
    return found.losses.stream().filter(loss -> !accepted.has(loss.path())).toList();
  }

  @Override
  public void onRecord(Decoder in) {
    LogRecord record = LogRecord.readHeader(in.copy());
    lastStamp = record.stamp();
    if (!latest.isEmpty()) {
      latest.forEach(seen -> seen.toMillis = Math.max(seen.fromMillis, record.stamp()));
      latest.clear();
    }
    Track track = tracks.get(record.regionId());
    if (track != null) {
      if (record.lastSequence() - record.parts() > track.sequence) {
        lose(track);
      }
      track.open.clear();
      track.sequence = Math.max(track.sequence, record.lastSequence());
    }
    next.onRecord(in);
  }

  @Override
  public void onGap(Gap gap) {
    Seen seen = new Seen(gap, lastStamp);
    latest.add(seen);
    tracks.values().stream()
        .filter(track -> gap.mayConcern(track.region.id()))
        .forEach(track -> track.open.add(seen));
    if (gap.regions() == 0) {
      LOG.warn("{} No write is lost by that.", gap.damage().getMessage());
    }
  }

  @Override
  public void onProgress(double share) {
    next.onProgress(share);
  }

  private void settleOpenGaps(Optional<LogMark.Extent> mark) {
    for (Track track : tracks.values()) {
      if (track.sequence > track.sequenceAtStart
          || mark.isEmpty()
          || mark.get().mayHaveWritesAfter(track.region.id(), track.sequenceAtStart)) {
        lose(track);
      }
    }
  }

  private void lose(Track track) {
    for (Seen seen : track.open) {
      losses.add(
          new Loss(
              track.region,
              Loss.Kind.LOG,
              OptionalLong.empty(),
              List.of(track.region.range()),
              seen.fromMillis,
              seen.toMillis,
              seen.gap.path(),
              seen.gap.damage().getMessage()));
    }
  }
}

package basalt.transfer.backup;

import basalt.api.BasaltException;
import basalt.api.Change;
import basalt.api.ChangePosition;
import basalt.api.ChangeReader;
import basalt.api.Origin;
import basalt.api.Table;
import basalt.api.schema.ChangeStream;
import basalt.api.schema.PeerLinks;
import basalt.runtime.Clock;
import basalt.storage.bulk.Definitions;
import basalt.storage.io.Encoder;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Adds changes and bases to one {@link Chain}. One thread at a time. */
final class ChainWriter {
  private static final int FILE_BYTES = 4 << 20;

  /** A table that is far behind reads for so long, and then lets the others have their turn. */
  private static final Duration TURN = Duration.ofSeconds(5);

  private static final Duration POLL = Duration.ofMillis(2);

  /** Working out a reader's position takes a step for each region. */
  private static final Duration POSITION_INTERVAL = Duration.ofMillis(50);

  /** Fewer changes than this are replayed too quickly to be worth a base. */
  private static final long MIN_BYTES_FOR_BASE = 64 << 20;

  private static final Duration MAX_BASE_AGE = Duration.ofDays(1);

  private final BackupRun run;
  private final Chain start;
  private final List<Chain.Base> bases;
  private Set<Long> familyIds;
  private Optional<ChangePosition> position;
  private long files;
  private long bytesSinceBase;
  private long untilMillis;
  private Encoder buffer = new Encoder();

  /** The id by which the database orders its own writes among those of its peers. */
  private Optional<UUID> site = Optional.empty();

  /** Kept only while it is behind, since it holds the pages that it has asked for. */
  private @Nullable ChangeReader reader;

  private @Nullable FutureTask<Chain.Base> copying;
  private boolean isBroken;

  ChainWriter(BackupRun run, Chain chain) {
    this.run = run;
    start = chain;
    bases = new ArrayList<>(chain.bases());
    familyIds = chain.familyIds();
    position = chain.position();
    files = chain.files();
    bytesSinceBase = chain.bytesSinceBase();
    untilMillis = chain.untilMillis();
  }

  /** It includes the changes that are still in memory only after a {@link #flush}. */
  Chain chain() {
    return new Chain(
        start.table(),
        start.id(),
        start.source(),
        familyIds,
        position,
        files,
        bytesSinceBase,
        untilMillis,
        List.copyOf(bases));
  }

  /** Says why this chain cannot go on with the table as it is now, unless it can. */
  Optional<String> breakFrom(Definitions.Entry table) {
    long source =
        table.isEnabled()
            ? ChangeStream.of(table.schema()).map(ChangeStream::identity).orElse(0L)
            : table.pause();
    if (isBroken) {
      return Optional.of("has lost changes");
    } else if (source != start.source()) {
      return Optional.of("was restored or created again, or its stream was turned off");
    }
    return table.familyIds().containsAll(familyIds)
        ? Optional.empty()
        : Optional.of("has lost a family, and its changes with it");
  }

  void markBroken() {
    isBroken = true;
    reader = null;
  }

  /**
   * Covers what has been read so far. The table's definition must be from after the read, since a
   * family that is deleted takes its changes out of the stream.
   */
  void confirm(Definitions.Entry table, long seenMillis) {
    familyIds = table.familyIds();
    site = PeerLinks.of(table.schema()).map(PeerLinks::site);
    untilMillis =
        Math.min(
            seenMillis,
            position.map(at -> at.completeBefore().toEpochMilli() - 1).orElse(seenMillis));
  }

  /** Reads the changes up to a time, or for one turn. Returns how many there were. */
  long follow(long millis) throws IOException {
    if (position.isEmpty() || hasRead(millis)) {
      return 0;
    }
    ChangeReader open = reader != null ? reader : table().changes(position.get());
    reader = open;
    long count = 0;
    for (long began = Clock.SYSTEM.nanos(); !hasRead(millis) && !hasPassed(TURN, began); ) {
      count += read(open);
      if (buffer.size() >= FILE_BYTES) {
        flush();
      }
    }
    reader = hasRead(millis) ? null : open;
    return count;
  }

  private long read(ChangeReader from) {
    long began = Clock.SYSTEM.nanos();
    long count = 0;
    try {
      List<Change> changes;
      do {
        changes = from.poll(POLL);
        changes.forEach(change -> ChangeFile.append(buffer, asStored(change)));
        count += changes.size();
      } while (!changes.isEmpty()
          && buffer.size() < FILE_BYTES
          && !hasPassed(POSITION_INTERVAL, began));
    } finally {
      position = Optional.of(from.position());
    }
    return count;
  }

  /** All changes of a transaction get its one time, so that no moment has only some of them. */
  private Change asStored(Change change) {
    if (!(change instanceof Change.OfRow row) || !row.origin().sites().isEmpty()) {
      return change;
    }
    Origin origin = row.origin();
    return new Change.OfRow(
        row.row(),
        row.cells(),
        origin.commit() == null ? row.committedMillis() : origin.millis(),
        row.isBulk(),
        site.map(origin::leaving).orElse(origin));
  }

  private boolean hasRead(long millis) {
    return position.orElseThrow().completeBefore().toEpochMilli() > millis;
  }

  static boolean hasPassed(Duration duration, long sinceNanos) {
    return Clock.SYSTEM.nanos() - sinceNanos >= duration.toNanos();
  }

  private Table table() {
    return run.database.table(start.table());
  }

  int bufferedBytes() {
    return buffer.size();
  }

  void flush() throws IOException {
    if (buffer.size() > 0) {
      run.folder.add(
          start.id(), files, position.orElseThrow().completeBefore().toEpochMilli(), buffer);
      files++;
      bytesSinceBase += buffer.size();
      buffer = new Encoder();
    }
  }

  boolean hasBase() {
    return !bases.isEmpty();
  }

  void retain(Set<String> snapshots) {
    bases.removeIf(base -> !snapshots.contains(base.snapshot()));
  }

  boolean isCopying() {
    return copying != null;
  }

  /** Whether it covers a moment, or else a later one. */
  boolean hasReached(long millis) {
    return hasBase() && untilMillis >= Math.max(millis, bases.get(0).fromMillis());
  }

  /** Whether a new base would shorten restores, or let old changes expire. */
  boolean wantsNewBase(long seenMillis) {
    Chain.Base last = bases.get(bases.size() - 1);
    long bytes = bytesSinceBase + buffer.size();
    long maxAge = Math.min(MAX_BASE_AGE.toMillis(), run.history().keepMillis());
    // All that is still unread would be replayed over the new base.
    return seenMillis - untilMillis < TURN.toMillis()
        && (bytes >= Math.max(MIN_BYTES_FOR_BASE, last.sizeBytes())
            || (bytes > 0 && untilMillis - last.fromMillis() >= maxAge));
  }

  /** Takes a snapshot, and has it copied while the changes go on being read. */
  void beginBase(long seenMillis, Executor copier) throws IOException {
    flush();
    long firstFile = files;
    String snapshot = run.takeSnapshot(start.table());
    long fromMillis;
    try {
      fromMillis = position.isEmpty() ? seenMillis : Math.max(seenMillis, lastChangeMillis());
    } catch (BasaltException e) {
      BackupRun.discard(run.database.admin(), snapshot);
      throw e;
    }
    copying = new FutureTask<>(() -> run.copy(snapshot, fromMillis, firstFile));
    copier.execute(copying);
    bytesSinceBase = 0;
  }

  /** A snapshot takes its regions one by one, so it is of no moment before the last. */
  private long lastChangeMillis() {
    return table().changePosition().partitions().stream()
        .mapToLong(partition -> partition.next().millis())
        .max()
        .orElseThrow();
  }

  /** Adds the base that was being copied, if that has ended, and returns whether it did. */
  boolean finishBase() throws IOException {
    FutureTask<Chain.Base> task = copying;
    if (task == null || !task.isDone()) {
      return false;
    }
    copying = null;
    try {
      return bases.add(task.get());
    } catch (ExecutionException | InterruptedException e) {
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      throw BasaltException.from(e);
    }
  }

  /** A disabled table that has the files that it had in an earlier chain was the same all along. */
  void reachBackTo(Chain earlier) {
    Chain.Base own = bases.get(0);
    if (position.isEmpty()
        && earlier.position().isEmpty()
        && earlier.familyIds().equals(familyIds)
        && earlier.bases().stream().anyMatch(base -> base.content() == own.content())) {
      bases.set(
          0,
          new Chain.Base(
              own.snapshot(),
              Math.min(own.fromMillis(), earlier.untilMillis()),
              0,
              own.sizeBytes(),
              own.content()));
    }
  }
}

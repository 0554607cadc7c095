package basalt.transfer.backup;

import basalt.api.BasaltException;
import basalt.api.ChangePosition;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.schema.ChangeStream;
import basalt.runtime.Clock;
import basalt.runtime.Randomness;
import basalt.storage.bulk.Definitions;
import basalt.storage.bulk.SnapshotImage;
import basalt.transfer.MasterEndpoint;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Keeps one table's chains going, and begins another whenever one breaks. */
final class TableBackup {
  /** So long a backup may be stopped, if it was the one to turn the stream on. */
  private static final Duration STREAM_RETENTION = Duration.ofDays(1);

  /** A copy that fails may have read for long, so it is not tried at every turn. */
  private static final Duration RETRY_PAUSE = Duration.ofMinutes(1);

  private final BackupRun run;
  private final TableName name;

  /** Oldest first. */
  private final List<ChainWriter> chains = new ArrayList<>();

  private @Nullable ChainWriter current;
  private OptionalLong failedNanos = OptionalLong.empty();

  TableBackup(BackupRun run, TableName name) {
    this.run = run;
    this.name = name;
  }

  void resume(Chain chain) {
    chains.add(new ChainWriter(run, chain));
  }

  void turnStreamOn() {
    MasterEndpoint.call(
        run.database,
        SnapshotImage.SERVICE,
        Definitions.KEEP_CHANGES,
        out -> {
          out.putText(name.toString());
          out.putVarint(STREAM_RETENTION.toSeconds());
        });
    run.progress.note(
        "Turned on the change stream of table %s, with %s = %d."
            .formatted(name, ChangeStream.RETENTION, STREAM_RETENTION.toSeconds()));
  }

  /** Goes on with the table as it has just been seen. */
  void adopt(Definitions.Entry table, long seenMillis) {
    current = null;
    ChainWriter last = lastChain(table.isEnabled(), chains.size());
    Optional<String> cause = last == null ? Optional.empty() : last.breakFrom(table);
    if (last == null || cause.isPresent()) {
      Optional<ChangePosition> position =
          table.isEnabled()
              ? Optional.of(run.database.table(name).changePosition())
              : Optional.empty();
      if (last != null && last.hasBase() && table.isEnabled()) {
        run.progress.note(
            "Table %s %s. It is covered until %s, and then from a new snapshot on."
                .formatted(
                    name, cause.orElseThrow(), Instant.ofEpochMilli(last.chain().untilMillis())));
      }
      last = new ChainWriter(run, Chain.begin(table, Randomness.SYSTEM.uniqueLong(), position));
      chains.add(last);
    }
    last.confirm(table, seenMillis);
    current = last;
  }

  /** Returns the last before an index that has changes, or that has none. */
  private @Nullable ChainWriter lastChain(boolean hasChanges, int before) {
    return chains.subList(0, before).stream()
        .filter(one -> one.chain().position().isPresent() == hasChanges)
        .reduce((earlier, later) -> later)
        .orElse(null);
  }

  /** Notes that the table is gone. */
  void leave() {
    if (current != null) {
      run.progress.note("Table " + name + " was dropped. Its backups stay until they expire.");
    }
    current = null;
  }

  /** Reads the changes up to a time, and returns how many. Throws CHANGES_GONE once for a gap. */
  long follow(long millis) throws IOException {
    ChainWriter chain = current;
    if (chain == null) {
      return 0;
    }
    try {
      return chain.follow(millis);
    } catch (BasaltException e) {
      if (e.code() != ErrorCode.CHANGES_GONE && e.code() != ErrorCode.DAMAGED) {
        throw e;
      }
      chain.markBroken();
      throw ErrorCode.CHANGES_GONE.exception(
          "The backup of table %s has a gap after %s, and goes on from a new snapshot. %s",
          name, Instant.ofEpochMilli(chain.chain().untilMillis()), e.getMessage());
    }
  }

  /** Takes in the copies that have ended, and returns whether there were any. */
  boolean finishBases() throws IOException {
    boolean isAny = false;
    for (ChainWriter chain : chains) {
      boolean isFirst = !chain.hasBase();
      if (finishBase(chain)) {
        isAny = true;
        ChainWriter earlier = lastChain(false, chains.indexOf(chain));
        if (earlier != null) {
          chain.reachBackTo(earlier.chain());
        }
        if (isFirst) {
          run.progress.note(
              "Table %s is backed up from %s on."
                  .formatted(name, Instant.ofEpochMilli(chain.chain().span().fromMillis())));
        }
      }
    }
    return isAny;
  }

  private boolean finishBase(ChainWriter chain) throws IOException {
    try {
      return chain.finishBase();
    } catch (BasaltException e) {
      failedNanos = OptionalLong.of(Clock.SYSTEM.nanos());
      throw e;
    }
  }

  /** Begins the current chain's first base, or if it may a further one that is due. */
  void beginBase(long seenMillis, boolean mayAdd, Executor copier) throws IOException {
    ChainWriter chain = current;
    if (chain != null
        && !chain.isCopying()
        && failedNanos.stream().allMatch(nanos -> ChainWriter.hasPassed(RETRY_PAUSE, nanos))
        && (!chain.hasBase() || (mayAdd && chain.wantsNewBase(seenMillis)))) {
      chain.beginBase(seenMillis, copier);
    }
  }

  boolean isCopying() {
    return chains.stream().anyMatch(ChainWriter::isCopying);
  }

  boolean hasReached(long millis) {
    return current != null && current.hasReached(millis);
  }

  int bufferedBytes() {
    return chains.stream().mapToInt(ChainWriter::bufferedBytes).sum();
  }

  /** Writes out what is in memory, and returns the chains that can restore anything. */
  List<Chain> flush() throws IOException {
    for (ChainWriter chain : chains) {
      chain.flush();
    }
    return chains.stream().filter(ChainWriter::hasBase).map(ChainWriter::chain).toList();
  }

  /** Returns the id of the chain that is being added to. */
  OptionalLong currentChain() {
    return current == null ? OptionalLong.empty() : OptionalLong.of(current.chain().id());
  }

  /** Forgets the bases that have expired, and returns whether any are left. */
  boolean retain(Set<String> snapshots) {
    chains.forEach(chain -> chain.retain(snapshots));
    chains.removeIf(chain -> !chain.hasBase());
    return !chains.isEmpty();
  }
}

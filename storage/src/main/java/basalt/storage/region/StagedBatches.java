package basalt.storage.region;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.transaction.CommitRequest;
import basalt.api.transaction.RowWrites;
import basalt.storage.index.Claim;
import basalt.storage.io.Encoder;
import basalt.storage.read.RowReader;
import basalt.storage.transaction.Attempts;
import basalt.storage.transaction.CommitPoint;
import basalt.storage.transaction.Intent;
import basalt.storage.transaction.IntentLocks;
import basalt.storage.view.RegionRead;
import basalt.storage.view.RegionView;
import basalt.storage.write.LogRecord;
import basalt.storage.write.StagedRecords;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A region's part of the writes that large transactions send ahead. A batch is kept on disk, and in
 * memory only as an intent that locks its range of keys. Safe for many threads.
 */
public record StagedBatches(RegionCommits commits) {

  /**
   * Keeps the writes of an intent, unless those of its rows that were read have changed. Returns
   * what the caller must find to be unique.
   */
  public List<Claim> stage(Intent asked, long snapshot, CommitRequest.Part reads) {
    RegionState state = commits.state;
    state.resources.sequences().requireForCommit(snapshot);
    RegionCommits.Checked checked = commits.searchFiles(reads, snapshot);
    RowWrites writes = asked.writes();
    Intent batch =
        new Intent(
            asked.attempt(),
            asked.transaction(),
            CommitPoint.ABORTED,
            Bytes.EMPTY,
            RowWrites.NONE,
            Optional.of(writes.span()));
    return LockedStep.of(List.of(commits), writes.toWrite().sizeBytes())
        .run(
            step -> {
              if (!state.intents.of(Attempts.whole(asked.attempt())).isEmpty()) {
                throw ErrorCode.INVALID_ARGUMENT.exception("The transaction has begun to commit.");
              }
              commits.requireWritable(asked);
              commits.requireUnchanged(checked, Long.MAX_VALUE, asked.attempt(), step);
              step.rehearse(
                  commits, asked, CommitPoint.after(state.sequenceBefore(4), commits.nextStamp()));
              Encoder out = new Encoder();
              StagedRecords.write(
                  out,
                  commits.nextRecord(
                      writes.mutations().size(), new LogRecord.Step(0, 0, batch.encode())),
                  asked.attempt(),
                  writes);
              step.log(commits, out);
              return step.claims();
            });
  }

  /**
   * Makes or drops the writes of one batch of an attempt, and returns those that it has made.
   * Returns nothing if no batch is left.
   */
  Optional<RowWrites> resolveNext(long attempt, CommitPoint point) {
    IntentLocks intents = commits.state.intents;
    List<IntentLocks.Held> left = intents.batchesOf(attempt);
    if (left.isEmpty()) {
      return Optional.empty();
    }
    Intent first = left.get(0).intent;
    List<IntentLocks.Held> batch =
        left.stream().filter(held -> held.intent.attempt() == first.attempt()).toList();
    RowWrites writes =
        read(
            first.attempt(),
            batch.stream()
                .flatMap(held -> held.intent.staged().stream())
                .reduce(KeyRange::hull)
                .orElseThrow());
    return LockedStep.of(List.of(commits), writes.toWrite().sizeBytes())
        .run(
            step -> {
              if (!intents.of(first.attempt()).equals(batch) || batch.get(0).isEnding()) {
                return commits.afterPendingWrites(step, Optional.of(RowWrites.NONE));
              }
              // A batch that a repeated call has made after the commit has no seal, or a later one.
              if (batch.get(0).lastSequenceBefore() >= point.sequence()) {
                Encoder out = new Encoder();
                LogRecord.Step end = new LogRecord.Step(0, first.attempt(), Bytes.EMPTY);
                StagedRecords.writeRemovals(
                    out,
                    commits.nextRecord(writes.mutations().size(), end),
                    first.attempt(),
                    writes);
                step.log(commits, out);
                return Optional.of(RowWrites.NONE);
              }
              commits.state.resources.sequences().raise(point.last());
              batch.get(0).noteWrites(writes);
              step.write(commits, first.with(point, writes), point);
              return Optional.of(writes);
            });
  }

  private RowWrites read(long attempt, KeyRange rows) {
    Scan scan = Scan.of(rows).select(Selection.builder().cacheBlocks(false).build());
    try (RegionRead notes = commits.region.scan(scan, true, view -> List.of(view.notes()))) {
      return writesIn(notes::nextCell, attempt);
    }
  }

  /** Returns what a batch writes to one row. Call it under the lock. */
  RowWrites read(long attempt, Bytes row, LockedStep step) {
    RegionState state = commits.state;
    RowReader notes =
        RegionView.readRow(
            List.of(state.view().notes()),
            row,
            Selection.ALL,
            Long.MAX_VALUE,
            step.newContext(),
            state.resources.clock().millis(),
            Long.MAX_VALUE);
    return writesIn(notes::nextCell, attempt);
  }

  private static RowWrites writesIn(Supplier<@Nullable CellView> notes, long attempt) {
    Bytes column = StagedRecords.columnOf(attempt);
    List<Mutation> mutations = new ArrayList<>();
    for (CellView note = notes.get(); note != null; note = notes.get()) {
      if (note.compareQualifier(column) == 0) {
        mutations.addAll(RowWrites.decode(note.copyValue()).mutations());
      }
    }
    return new RowWrites(mutations);
  }
}

package basalt.storage.region;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.index.EntryKeys;
import basalt.api.transaction.RowWrites;
import basalt.storage.cell.StoredCell;
import basalt.storage.index.IndexedRow;
import basalt.storage.io.Decoder;
import basalt.storage.layout.IndexLayout;
import basalt.storage.transaction.Attempts;
import basalt.storage.transaction.CommitPoint;
import basalt.storage.transaction.Intent;
import basalt.storage.transaction.IntentLocks;
import basalt.storage.write.CommitRecords;
import basalt.storage.write.LogRecord;
import java.util.ArrayList;
import java.util.List;

/** Tells a row that wants some values of a unique index whether this region's rows have them. */
public record UniqueRows(RegionCommits commits) {

  /**
   * Returns those of the entries that their rows have, for good. It throws {@link
   * ErrorCode#CONFLICT} if another writer is at one of the rows, since that may be waiting in turn.
   *
   * @param ownAttempt rows count as its intents would leave them
   */
  public List<Bytes> holding(long indexId, List<Bytes> keys, long ownAttempt) {
    RegionState state = commits.state;
    List<Bytes> here = keys.stream().filter(key -> state.info.holds(EntryKeys.rowOf(key))).toList();
    if (here.isEmpty()) {
      return here;
    }
    return LockedStep.of(List.of(commits), 0)
        .run(
            step -> {
              IndexLayout index = state.view().layout.index(indexId);
              if (index == null) {
                throw ErrorCode.CONFLICT.exception(
                    "Region %s does not know the index.", state.info);
              }
              List<Bytes> held =
                  here.stream().filter(key -> has(index, key, ownAttempt, step)).toList();
              // A crash must not take back the write by which a row has given up its values.
              step.log(commits, RegionCommits.header(commits.nextRecord(1, null)));
              return held;
            });
  }

  private boolean has(IndexLayout index, Bytes key, long ownAttempt, LockedStep step) {
    IndexedRow row = new IndexedRow(index.id(), EntryKeys.rowOf(key));
    List<Mutation> own = new ArrayList<>();
    for (IntentLocks.Held held : commits.state.intents.at(row.row())) {
      Intent intent = held.intent;
      if (Attempts.whole(intent.attempt()) != Attempts.whole(ownAttempt)) {
        throw busy();
      }
      own.addAll(
          (intent.isBatch()
                  ? commits.batches().read(intent.attempt(), row.row(), step)
                  : intent.writes().within(KeyRange.ofRow(row.row())))
              .mutations());
    }
    boolean hasKey =
        step.entriesOf(commits).entries(index, row.row(), cellsOf(new RowWrites(own), row)).stream()
            .anyMatch(entry -> entry.key().equals(key));
    if (!hasKey && commits.region.indexes().keeper.unfinished.has(row)) {
      throw busy();
    }
    return hasKey;
  }

  private List<StoredCell> cellsOf(RowWrites writes, IndexedRow row) {
    RegionState state = commits.state;
    Decoder in =
        CommitRecords.imagine(
            writes,
            state.view().layout,
            CommitPoint.after(state.lastSequence, commits.nextStamp()));
    return commits
        .region
        .indexes()
        .keeper
        .cellsByEntry(LogRecord.readHeader(in), in)
        .getOrDefault(row, List.of());
  }

  private BasaltException busy() {
    return ErrorCode.CONFLICT.exception(
        "A row of table %s that may have the same unique values is being written.",
        commits.state.info.table());
  }
}

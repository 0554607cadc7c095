package basalt.storage.region;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.index.EntryFormat;
import basalt.runtime.WouldBlock;
import basalt.storage.cell.LockedReads;
import basalt.storage.cell.StoredCell;
import basalt.storage.index.Claim;
import basalt.storage.index.Entry;
import basalt.storage.index.EntryChange;
import basalt.storage.index.IndexedRow;
import basalt.storage.index.Preparation;
import basalt.storage.index.UnfinishedWrites;
import basalt.storage.index.UnsettledKeys;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import basalt.storage.layout.IndexLayout;
import basalt.storage.layout.RegionLayout;
import basalt.storage.layout.WriteNotes;
import basalt.storage.log.Commit;
import basalt.storage.write.EntryReader;
import basalt.storage.write.EntryRecords;
import basalt.storage.write.LogRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The part of a region's write path that keeps indexes. It runs under the region's lock.
 *
 * <p>The entries of a local index change in the write's own log record. Those of a global index
 * take three steps, and are safe to read after a crash at any point:
 *
 * <ol>
 *   <li>Prepare: the row's old and new entries are put as doubtful.
 *   <li>Once that is sure to survive, the write is stored.
 *   <li>Settle, in the background: the row is read again, and once that state is synced, the
 *       entries that it needs are confirmed and the others removed.
 * </ol>
 */
final class IndexKeeper {
  final UnfinishedWrites unfinished;

  /** Guarded by the region's lock. */
  EntryReader.@Nullable Staged staged;

  /** The last write that no log has. Likewise. */
  private long lastUnloggedSequence;

  private final AtomicLong doubtsStored = new AtomicLong();
  private final RegionState state;
  private final Publisher publisher;
  private final Consumer<UnsettledKeys> backlog;

  /** What one write does to the entries of one row. */
  private record Transition(IndexLayout index, Bytes row, List<Entry> before, List<Entry> after) {
    IndexedRow of() {
      return new IndexedRow(index.id(), row);
    }

    List<Bytes> keys() {
      List<Bytes> keys = keysOf(after);
      for (Entry entry : before) {
        if (!keys.contains(entry.key())) {
          keys.add(entry.key());
        }
      }
      return keys;
    }
  }

  IndexKeeper(RegionState state, Publisher publisher, Consumer<UnsettledKeys> backlog) {
    this.state = state;
    this.publisher = publisher;
    this.backlog = backlog;
    unfinished = new UnfinishedWrites(state.resources.clock(), backlog);
  }

  void noteUnloggedWrite(long sequence) {
    lastUnloggedSequence = sequence;
  }

  void countDoubts(List<EntryChange> changes) {
    for (EntryChange change : changes) {
      if (EntryFormat.DOUBTFUL.equals(change.value())) {
        doubtsStored.incrementAndGet();
        return;
      }
    }
  }

  /** Returns a number that rises whenever a doubtful entry is stored here. Any thread. */
  long doubtsStored() {
    return doubtsStored.get();
  }

  /** Writes with SKIP_WAL are logged once a table has an index, but may be older than that. */
  boolean hasUnloggedWrites() {
    return lastUnloggedSequence > publisher.publishedSequence();
  }

  /**
   * Throws {@link WouldBlock} while a crash could still undo a flush, compaction or load, as those
   * can change what a row shows. Call {@link #publishFiles} then, and try again.
   */
  EntryReader reader(LockedReads locked, long nowMillis) {
    if (publisher.isStale() && !state.view().layout.indexes().isEmpty()) {
      throw WouldBlock.SIGNAL;
    }
    return new EntryReader(state.view(), staged, hasUnloggedWrites(), locked, nowMillis);
  }

  /** Call it without the lock. */
  void publishFiles() {
    try {
      if (!state.view().layout.indexes().isEmpty()) {
        publisher.publish();
      }
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
  }

  /**
   * Takes a write that has been encoded, and adds the entries of local indexes to it. Returns its
   * new header; or null if it must wait for what the preparation now wants.
   */
  @Nullable LogRecord admit(
      Encoder encoded,
      @Nullable Preparation preparation,
      Commit commit,
      LockedReads locked,
      long nowMillis) {
    Decoder in = new Decoder(encoded.array(), 0, encoded.size());
    LogRecord record = LogRecord.readHeader(in);
    int bodyOffset = in.position();
    List<EntryChange> local = new ArrayList<>();
    List<Transition> global = new ArrayList<>();
    for (Transition change : transitions(record, in, reader(locked, nowMillis))) {
      if (change.index().isLocal()) {
        settle(
            change.index().id(),
            change.after(),
            keysOf(change.before()),
            record.lastSequence(),
            local);
      } else {
        global.add(change);
      }
    }
    if (!prepare(global, record, preparation, commit, locked.mayBlock())) {
      return null;
    }
    global.forEach(change -> backlog.accept(new UnsettledKeys(change.of(), change.keys())));
    if (local.isEmpty()) {
      return record;
    }
    countDoubts(local);
    byte[] body = Arrays.copyOfRange(encoded.array(), bodyOffset, encoded.size());
    LogRecord longer = record.withMoreParts(local.size());
    encoded.truncate(0);
    longer.writeHeader(encoded);
    encoded.putRaw(body, 0, body.length);
    local.forEach(
        change -> EntryRecords.write(longer, encoded, -change.index(), change, nowMillis));
    return longer;
  }

  /** Adds the changes that leave a row with these entries, and with none of the other keys. */
  static void settle(
      long index,
      List<Entry> entries,
      Collection<Bytes> keys,
      long sequence,
      List<EntryChange> out) {
    entries.forEach(entry -> out.add(EntryChange.put(index, entry, sequence)));
    List<Bytes> needed = keysOf(entries);
    for (Bytes key : keys) {
      if (!needed.contains(key)) {
        out.add(EntryChange.remove(index, key, sequence));
      }
    }
  }

  private static List<Bytes> keysOf(List<Entry> entries) {
    List<Bytes> keys = new ArrayList<>(entries.size() + 1);
    entries.forEach(entry -> keys.add(entry.key()));
    return keys;
  }

  /** Returns a record's cells, the last first, by the entries that they may change. */
  Map<IndexedRow, List<StoredCell>> cellsByEntry(LogRecord record, Decoder cells) {
    RegionLayout layout = state.view().layout;
    Map<IndexedRow, List<StoredCell>> written = new LinkedHashMap<>();
    record.forEachCell(
        cells,
        (familyId, cell) -> {
          cell.family = layout.families().get(layout.indexOf(familyId)).name();
          for (IndexLayout index : layout.indexes()) {
            if (familyId != WriteNotes.FAMILY_ID && index.isAffectedBy(cell)) {
              written
                  .computeIfAbsent(
                      new IndexedRow(index.id(), cell.copyRow()), row -> new ArrayList<>())
                  .add(cell.copy());
            }
          }
        });
    written.values().forEach(Collections::reverse);
    return written;
  }

  private List<Transition> transitions(LogRecord record, Decoder cells, EntryReader reader) {
    RegionLayout layout = state.view().layout;
    Map<IndexedRow, List<StoredCell>> written = cellsByEntry(record, cells);
    List<Transition> transitions = new ArrayList<>(written.size());
    written.forEach(
        (of, ofRow) -> {
          IndexLayout index = requireNonNull(layout.index(of.index()));
          List<Entry> before = reader.presentEntries(index, of.row());
          if (isConfirmed(before) && ofRow.stream().noneMatch(index::hasColumnOf)) {
            return;
          }
          List<Entry> after = reader.entries(index, of.row(), ofRow);
          // During a bulk load all count as doubtful, though those stored may still be confirmed.
          if (!after.equals(before) || staged != null) {
            transitions.add(
                new Transition(index, of.row(), before == null ? List.of() : before, after));
          }
        });
    return transitions;
  }

  /** Such an entry depends on the index's own columns alone. */
  private static boolean isConfirmed(@Nullable List<Entry> entries) {
    return entries != null
        && entries.size() == 1
        && EntryFormat.isConfirmed(entries.get(0).value());
  }

  /** Returns whether the write may be stored now. */
  private boolean prepare(
      List<Transition> changes,
      LogRecord record,
      @Nullable Preparation preparation,
      Commit commit,
      boolean mayBlock) {
    if (preparation == null) {
      if (changes.isEmpty()) {
        return true;
      }
      throw ErrorCode.OVERLOADED.exception(
          "Table %s has just been given an index. Try again.", state.info.table());
    }
    List<EntryChange> wanted = new ArrayList<>();
    for (Transition change : changes) {
      Set<Bytes> prepared = preparation.prepared(change.of());
      // Since the first attempt the row has had an unfinished write, so nothing has been confirmed.
      for (Bytes key : prepared.isEmpty() ? change.keys() : keysOf(change.after())) {
        if (!prepared.contains(key)) {
          wanted.add(EntryChange.prepare(change.index().id(), key, state.lastSequence));
        }
      }
    }
    preparation.setClaims(state.view().layout.hasUniqueIndex() ? claimsOf(changes) : List.of());
    boolean isPrepared =
        !preparation.isRehearsal() && (changes.isEmpty() || prepareHere(wanted, commit, mayBlock));
    if (isPrepared && !preparation.awaitsCheck() && (wanted.isEmpty() || !isOvertaken(record))) {
      return true;
    }
    preparation.want(wanted, unfinished);
    if (isPrepared) {
      preparation.markDelivered();
    }
    return false;
  }

  /** The entries that a row has during a bulk load may not have been checked yet. */
  private List<Claim> claimsOf(List<Transition> changes) {
    return changes.stream()
        .flatMap(
            change ->
                keysOf(change.after()).stream()
                    .filter(key -> staged != null || !keysOf(change.before()).contains(key))
                    .flatMap(
                        key ->
                            Claim.of(
                                state.info.table(),
                                change.index().id(),
                                change.index().format().schema(),
                                key)))
        .toList();
  }

  /** Whether a snapshot that has the write may have read the index before it had the entries. */
  private boolean isOvertaken(LogRecord record) {
    LogRecord.Step step = record.step();
    return state.resources.sequences().floor()
        > (step == null ? record.lastSequence() - record.parts() : step.sequence() + 1);
  }

  /**
   * Entries for this node's own regions need not be waited for: they come before the write in the
   * one log, and so are synced if it is.
   */
  private boolean prepareHere(List<EntryChange> wanted, Commit commit, boolean mayBlock) {
    if (!state.resources.indexing().applyHere(wanted, commit, mayBlock)) {
      return false;
    }
    // A log that has failed cannot start again while this lock is held, unless it has told the
    // commit already. So the write cannot get into a segment that has disowned its entries.
    state.resources.log().checkWritable();
    commit.checkNotFailed();
    return true;
  }
}

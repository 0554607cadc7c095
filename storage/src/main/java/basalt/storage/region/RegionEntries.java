package basalt.storage.region;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.Durability;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.TableName;
import basalt.api.index.EntryPage;
import basalt.api.index.IndexDefinition;
import basalt.storage.index.EntryChange;
import basalt.storage.index.UnsettledKeys;
import basalt.storage.layout.IndexLayout;
import basalt.storage.log.Commit;
import basalt.storage.view.RegionRead;
import basalt.storage.view.RegionView;
import basalt.storage.view.Store;
import basalt.storage.write.EntryRecords;
import java.util.ArrayList;
import java.util.List;

/**
 * The entries that a region stores: those of its local indexes, or in an index's own table all its
 * rows. Calls may block. Safe for many threads.
 */
public final class RegionEntries {
  private static final int MAX_PAGE_BYTES = 1 << 20;
  private static final int MAX_SWEPT_AT_ONCE = 100_000;

  /**
   * The doubtful entries among some.
   *
   * @param nextKey where to go on, or empty at the end
   */
  public record Doubts(List<UnsettledKeys> suspects, Bytes nextKey) {}

  private final Region region;
  private final RegionState state;
  private final Resources resources;

  RegionEntries(Region region, RegionState state) {
    this.region = region;
    this.state = state;
    this.resources = state.resources;
  }

  /** Returns the ids of the indexes that have entries here. */
  public List<Long> indexes() {
    TableName table = region.info().table();
    return IndexDefinition.isIndexTable(table)
        ? List.of(IndexDefinition.idOf(table))
        : state.view().layout.indexes().stream()
            .filter(IndexLayout::isLocal)
            .map(IndexLayout::id)
            .toList();
  }

  /**
   * Stores and syncs those of the changes that are for this region of an index's table.
   *
   * @param issuedMillis when they were made, by the clock of the sender
   * @return a number that the sender's writes must be above, as the reads of snapshots up to it may
   *     have missed the changes
   */
  public long apply(List<EntryChange> changes, long issuedMillis) {
    List<EntryChange> own =
        changes.stream().filter(change -> region.info().range().contains(change.key())).toList();
    resources.throttle().admit(region, own.stream().mapToInt(EntryChange::sizeBytes).sum(), true);
    if (resources.clock().millis() - issuedMillis > EntryRecords.MARKER_LIFE_MILLIS / 2) {
      throw ErrorCode.DEADLINE_EXCEEDED.exception(
          "Changes to %s came half an hour late. Do the nodes' clocks agree?",
          region.info().table());
    }
    // So that a snapshot which lacks a row's write sees that its entry has changed since.
    resources.sequences().raise(own.stream().mapToLong(EntryChange::version).max().orElse(0) / 2);
    Commit commit = new Commit();
    if (!region.storeEntries(own, Durability.SYNC_WAL, commit, true)) {
      throw ErrorCode.NOT_SERVING.exception("Region %s is not online.", region.info());
    }
    BasaltException.await(resources.log().finish(commit));
    return resources.sequences().floor();
  }

  public EntryHistory history() {
    return new EntryHistory(region.commits());
  }

  /** Reads the entries that belong to a range of this region's rows. */
  public EntryPage read(EntryPage.Request request, KeyRange rows) {
    region.readCount.increment();
    if (request.snapshot() != 0) {
      return history().read(request, rows);
    }
    region.awaitIntents(rows);
    EntryPage.Builder page = new EntryPage.Builder(request.limit());
    try (RegionRead read =
        scan(
            request.index(),
            new Scan(request.keys(), request.reversed(), Selection.ALL, Integer.MAX_VALUE))) {
      for (CellView entry = read.nextCell(); entry != null; entry = read.nextCell()) {
        if (Store.isEntryOf(rows, entry) && !page.add(entry.copyRow(), entry.copyValue())) {
          break;
        }
      }
    }
    return page.build();
  }

  /** Looks for doubtful entries, from a key on. */
  public Doubts findDoubts(long index, Bytes from) {
    List<UnsettledKeys> suspects = new ArrayList<>();
    long bytes = 0;
    int seen = 0;
    try (RegionRead read =
        scan(
            index,
            Scan.of(new KeyRange(from, Bytes.EMPTY))
                .select(Selection.builder().cacheBlocks(false).build()))) {
      for (CellView entry = read.nextCell(); entry != null; entry = read.nextCell()) {
        if (++seen > MAX_SWEPT_AT_ONCE || bytes >= MAX_PAGE_BYTES) {
          return new Doubts(suspects, entry.copyRow());
        }
        if (entry.valueLength == 0) {
          UnsettledKeys suspect = UnsettledKeys.entry(index, entry.copyRow());
          suspects.add(suspect);
          bytes += suspect.sizeBytes();
        }
      }
    }
    return new Doubts(suspects, Bytes.EMPTY);
  }

  /** Returns a number that changes whenever a doubtful entry is stored. */
  public long doubtsStored() {
    return region.indexes().keeper.doubtsStored();
  }

  private RegionRead scan(long index, Scan scan) {
    return region.scan(scan, true, view -> List.of(storeOf(view, index)));
  }

  static Store storeOf(RegionView view, long index) {
    RegionInfo info = view.layout.spec().info();
    if (IndexDefinition.isIndexTable(info.table())) {
      return view.stores.get(0);
    }
    int position = view.layout.index(index) == null ? -1 : view.layout.indexOf(-index);
    if (position < 0) {
      throw ErrorCode.INDEX_NOT_FOUND.exception("Region %s has no such index.", info);
    }
    return view.stores.get(position);
  }
}

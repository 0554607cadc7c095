package basalt.storage.region;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.Change;
import basalt.api.ChangeCursor;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Selection;
import basalt.storage.cell.ReadContext;
import basalt.storage.manifest.PeerProgress;
import basalt.storage.manifest.PeerProgress.Stage;
import basalt.storage.read.RowMerge;
import basalt.storage.view.RegionView;
import basalt.storage.view.Store;
import basalt.storage.write.ChangeRecords;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What one peer lacks of a region. Its progress is in the region's manifests, so it follows the
 * rows through moves, splits and merges. After a crash some changes are given again.
 */
public final class RegionFeed {
  private final Region region;
  private final RegionState state;
  private final StreamEnd end;
  private final Publisher publisher;
  private final long link;

  RegionFeed(Region region, RegionState state, StreamEnd end, Publisher publisher, long link) {
    this.region = region;
    this.state = state;
    this.end = end;
    this.publisher = publisher;
    this.link = link;
  }

  /** Whether there may be something to send. It is cheap. */
  public boolean isBehind() {
    for (PeerProgress one : state.changes.peers()) {
      if (one.link() == link && (one.stage() != Stage.FOLLOWING || state.isBehind(one))) {
        return true;
      }
    }
    return false;
  }

  public boolean isCopying() {
    return first(Stage.COPYING).isPresent();
  }

  /** Throws if the peer lacks changes that are gone. */
  private void requireWhole() {
    Optional<PeerProgress> lost = first(Stage.LOST);
    if (lost.isPresent()) {
      throw ErrorCode.CHANGES_GONE.exception(
          "It lacks changes of region %s from %s on that are gone, by age or damage. Remove the"
              + " peer, empty its table, and add it again with a copy.",
          state.info.encodedName(), Instant.ofEpochMilli(lost.get().next().millis()));
    }
  }

  /**
   * Some changes for the peer.
   *
   * @param hasMore whether more were there already
   * @param confirm to be run once the peer has them on its disk
   */
  public record Batch(List<Change.OfRow> changes, boolean hasMore, Runnable confirm) {}

  /** The reading of one batch. */
  public final class Turn {
    private final StreamEnd.Coming coming;
    private final boolean endsMilliseconds;

    private Turn(boolean endsMilliseconds) {
      this.endsMilliseconds = endsMilliseconds;
      coming = end.request(endsMilliseconds);
    }

    /**
     * Returns only what is durable, and was written before the turn began. It may block.
     *
     * @param send delivers the first parts of a row that is too large for a batch, or throws
     */
    public Batch read(Set<Bytes> families, Consumer<List<Change.OfRow>> send) throws IOException {
      ChangeCursor last = coming.await();
      requireWhole();
      Optional<PeerProgress> uncopied = first(Stage.COPYING);
      // A bulk load that began before the peer was added is for the copy to find.
      if (uncopied.isPresent() && !last.isBefore(uncopied.get().next())) {
        return copy(uncopied.get(), last, families, send);
      }
      List<PeerProgress> parts = state.changes.progressOf(link);
      ChangeCursor from = firstLacking().orElse(last);
      if (uncopied.isPresent() || !from.isBefore(last)) {
        return new Batch(List.of(), false, () -> {});
      }
      ChangeScan.Page page =
          new ChangeScan(
                  region, state, (row, at) -> lacks(parts, row, at), families, endsMilliseconds)
              .read(from, last);
      // Whatever the read could not find had been noted as dropped before it began.
      requireWhole();
      return new Batch(
          page.changes(),
          page.next().isBefore(last),
          () -> update(one -> Stream.of(one.atLeastAt(page.next()))));
    }
  }

  /**
   * Begins to read a batch. One at a time.
   *
   * @param endsMilliseconds whether the changes of one millisecond must come together
   */
  public Turn begin(boolean endsMilliseconds) {
    requireWhole();
    return new Turn(endsMilliseconds);
  }

  private static boolean lacks(List<PeerProgress> parts, Bytes row, ChangeCursor place) {
    for (PeerProgress part : parts) {
      if (part.rows().contains(row)) {
        return !place.isBefore(part.next());
      }
    }
    return false;
  }

  private Batch copy(
      PeerProgress part,
      ChangeCursor last,
      Set<Bytes> families,
      Consumer<List<Change.OfRow>> send) {
    KeyRange rows = part.rows();
    StoredChanges stored = new StoredChanges(state, families, part.next(), last, send);
    Bytes stop = stored.copy(rows);
    PeerProgress copied = part.of(new KeyRange(rows.start(), stop)).in(Stage.FOLLOWING);
    List<PeerProgress> parts =
        stop.equals(rows.end())
            ? List.of(copied)
            : List.of(copied, part.of(new KeyRange(stop, rows.end())));
    return new Batch(
        stored.page(),
        true,
        () -> update(one -> one.equals(part) ? parts.stream() : Stream.of(one)));
  }

  private void update(Function<PeerProgress, Stream<PeerProgress>> change) {
    state.change(
        () ->
            state.changes =
                state.changes.with(
                    state.changes.peers().stream()
                        .flatMap(one -> one.link() == link ? change.apply(one) : Stream.of(one))
                        .toList()));
  }

  /** Puts the progress on the disk, which each flush does too. */
  public void save() throws IOException {
    publisher.publish();
  }

  /** Returns when the oldest change that the peer lacks was committed, if any. It may block. */
  public Optional<Long> oldestMillis() {
    Optional<ChangeCursor> from = firstLacking();
    if (from.isEmpty() || !isBehind() || first(Stage.LOST).isPresent()) {
      return first(Stage.LOST).map(lost -> lost.next().millis());
    }
    RegionView view = state.acquireView();
    ReadContext context = new ReadContext(true, false);
    try {
      RowMerge rows = new RowMerge(false);
      Store changes = view.changes();
      if (changes != null) {
        KeyRange lacking = new KeyRange(ChangeRecords.keyAt(from.get()), Bytes.EMPTY);
        changes.open(lacking, Selection.ALL, state.visible.get(), context, 0, rows);
      }
      CellView oldest = rows.nextRow();
      return Optional.ofNullable(oldest).map(change -> ChangeRecords.placeOf(change).millis());
    } finally {
      context.end();
      view.release();
    }
  }

  private Optional<ChangeCursor> firstLacking() {
    return state.changes.progressOf(link).stream()
        .map(PeerProgress::next)
        .min(Comparator.naturalOrder());
  }

  private Optional<PeerProgress> first(Stage stage) {
    return state.changes.progressOf(link).stream().filter(one -> one.stage() == stage).findFirst();
  }
}

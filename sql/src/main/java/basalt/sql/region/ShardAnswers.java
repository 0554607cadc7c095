package basalt.sql.region;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.Selection;
import basalt.api.Shard;
import basalt.api.TableName;
import basalt.runtime.Heap;
import basalt.sql.exec.Batches;
import basalt.sql.exec.Execution;
import basalt.sql.spill.PageMemory.Account.Hold;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.Unpacker;
import basalt.sql.vector.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The answers of some shards to a fragment, several of which are being worked out at any time. */
final class ShardAnswers implements Batches {
  private static final int MAX_RANGES_PER_CALL = 2048;
  private static final int MAX_PAGE_ROWS = 1 << 24;
  private static final Batches NO_PAGE = Batches.of(Batch.of(0), () -> {});

  /** About what the answers that have been asked for may take together. */
  private static final long MAX_AHEAD_BYTES = Heap.MAX_BYTES / 32;

  /** Keys that are still to be read. The ranges are those that overlap the shard. */
  private static final class Piece {
    final Shard shard;
    final List<KeyRange> ranges;
    final boolean mayCut;
    @Nullable CompletableFuture<Arrival> call;

    Piece(Shard shard, List<KeyRange> ranges, boolean mayCut) {
      this.shard = shard;
      this.ranges = ranges;
      this.mayCut = mayCut;
    }
  }

  /** An answer, unless there was no room for its bytes. */
  private record Arrival(Shard.@Nullable Answer answer, @Nullable Hold hold, int bytes) {}

  private final TableName table;
  private final Fragment fragment;
  private final Selection view;
  private final Bytes packed;
  private final Execution execution;
  private int maxCalls;
  private final int pageBytes;

  /** In the order of the scan. */
  private final Deque<Piece> pieces = new ArrayDeque<>();

  private final List<Piece> started = new ArrayList<>();
  private int callsAhead;
  private Batches page = NO_PAGE;
  private @Nullable Hold pageHold;

  ShardAnswers(
      TableName table,
      Selection view,
      Fragment fragment,
      List<Shard> shards,
      List<KeyRange> ranges,
      int maxCalls,
      int pageBytes,
      Execution execution) {
    this.table = table;
    this.fragment = fragment;
    this.view = view;
    this.packed = fragment.pack();
    this.execution = execution;
    this.maxCalls = maxCalls;
    // Each call carries the fragment.
    this.pageBytes = Math.max(pageBytes, 2 * packed.length());

    // With a limit the first page may be enough, so reading ahead starts slowly.
    this.callsAhead = fragment.streams() && fragment.limit() < Long.MAX_VALUE ? 0 : maxCalls;
    List<Piece> all = new ArrayList<>();
    shards.forEach(shard -> addPieces(shard, ranges, true, all));
    putFirst(all);
    startCalls(Math.max(1, callsAhead));
  }

  private static void addPieces(
      Shard shard, List<KeyRange> ranges, boolean mayCut, List<Piece> into) {
    KeyRange bounds = shard.range();
    int found = Collections.binarySearch(ranges, bounds, Comparator.comparing(KeyRange::start));
    int first = found >= 0 ? found : Math.max(0, -found - 2);
    first += first < ranges.size() && !ranges.get(first).overlaps(bounds) ? 1 : 0;
    while (first < ranges.size() && ranges.get(first).overlaps(bounds)) {
      int end = first + 1;
      while (end < Math.min(ranges.size(), first + MAX_RANGES_PER_CALL)
          && bounds.endsAfter(ranges.get(end).start())) {
        end++;
      }
      KeyRange span = new KeyRange(ranges.get(first).start(), ranges.get(end - 1).end());
      // A view of a view would keep one more list alive for each page.
      List<KeyRange> own =
          List.copyOf(end - first == ranges.size() ? ranges : ranges.subList(first, end));
      into.add(new Piece(shard.withRange(span.intersect(bounds)), own, mayCut));
      first = end;
    }
  }

  /** Takes pieces in key order. */
  private void putFirst(List<Piece> more) {
    for (int i = 0; i < more.size(); i++) {
      pieces.addFirst(more.get(fragment.reversed() ? i : more.size() - 1 - i));
    }
  }

  /** The first piece is always started, since rows in order must come from it. */
  private void startCalls(int count) {
    int position = 0;
    for (Piece piece : pieces) {
      if (position++ >= count || (position > 1 && started.size() >= count)) {
        return;
      }
      if (piece.call == null && (position == 1 || execution.pages().mayReadAhead())) {
        piece.call = ask(piece).thenApply(this::admit);
        started.add(piece);
      }
    }
  }

  private CompletableFuture<Shard.Answer> ask(Piece piece) {
    // Calls through the transaction keep its snapshot.
    return execution
        .view()
        .table(table)
        .invoke(
            piece.shard,
            fragment.reversed(),
            SqlEndpoint.NAME,
            SqlEndpoint.METHOD,
            SqlEndpoint.request(packed, view, piece.ranges, pageBytes, piece.mayCut));
  }

  /** Any thread. */
  private Arrival admit(Shard.Answer answer) {
    int bytes = answer.response().length();
    Hold hold = execution.pages().tryHold(bytes);
    return new Arrival(hold == null ? null : answer, hold, bytes);
  }

  /** A region keeps nothing between calls, so an answer that was dropped can be asked for again. */
  private Shard.Answer awaitAnswer(Piece piece) {
    Arrival arrival = execution.await(requireNonNull(piece.call));
    pageHold = arrival.hold();
    if (arrival.answer() != null) {
      return arrival.answer();
    }
    Hold reserved = execution.reservePage(arrival.bytes());
    pageHold = reserved;
    Shard.Answer answer = execution.await(ask(piece));
    reserved.resize(answer.response().length());
    return answer;
  }

  private void releasePage() {
    if (pageHold != null) {
      pageHold.release();
      pageHold = null;
    }
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = page.next();
    while (batch == null) {
      releasePage();
      // The wait for the next page may be long, and this one is no longer counted.
      page = NO_PAGE;
      if (pieces.isEmpty()) {
        return null;
      }
      startCalls(Math.max(1, callsAhead));
      take(fragment.streamsInOrder() ? pieces.getFirst() : awaitAny());
      startCalls(execution.pages().mayReadAhead() ? callsAhead : 0);
      callsAhead = Math.min(maxCalls, 2 * callsAhead + 1);
      batch = page.next();
    }
    return batch;
  }

  private Piece awaitAny() {
    return execution.await(
        CompletableFuture.anyOf(
                started.stream()
                    .map(piece -> requireNonNull(piece.call).thenApply(answer -> piece))
                    .toArray(CompletableFuture<?>[]::new))
            .thenApply(Piece.class::cast));
  }

  private void take(Piece piece) {
    Shard.Answer answer = awaitAnswer(piece);
    started.remove(piece);
    pieces.remove(piece);
    Unpacker in = new Unpacker(answer.response().array());
    if (!in.flag()) {
      throw SqlFailure.unpack(in);
    }
    maxCalls = (int) Math.max(1, Math.min(maxCalls, MAX_AHEAD_BYTES / answer.response().length()));
    callsAhead = Math.min(callsAhead, maxCalls);
    KeyRange asked = piece.shard.range();
    KeyRange covered = answer.range();
    List<Piece> more = new ArrayList<>();
    if (!covered.start().equals(asked.start())) {
      addPieces(
          piece.shard.withRange(new KeyRange(asked.start(), covered.start())),
          piece.ranges,
          true,
          more);
    }
    List<KeyRange> unread = in.list(SqlEndpoint::unpack);
    noteRead(piece, covered, unread);
    for (KeyRange left : unread) {
      addPieces(piece.shard.withRange(left), piece.ranges, false, more);
    }
    if (!covered.end().equals(asked.end())) {
      addPieces(
          piece.shard.withRange(new KeyRange(covered.end(), asked.end())),
          piece.ranges,
          true,
          more);
    }
    putFirst(more);
    Batch rows = Batch.unpack(in, MAX_PAGE_ROWS);
    page = Batches.of(rows, () -> {});
    execution.expectRows(answer.response().length(), rows.size());
  }

  /** What lies beyond a LIMIT is not read, and so causes no conflict. */
  private void noteRead(Piece piece, KeyRange covered, List<KeyRange> unread) {
    KeyRange read = covered;
    if (!unread.isEmpty()) {
      read =
          fragment.reversed()
              ? new KeyRange(unread.get(unread.size() - 1).end(), covered.end())
              : new KeyRange(covered.start(), unread.get(0).start());
    }
    for (KeyRange range : piece.ranges) {
      if (range.overlaps(read)) {
        execution.view().noteRead(table, range.intersect(read));
      }
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // A call that failed holds nothing.
  public void close() {
    releasePage();
    for (Piece piece : started) {
      requireNonNull(piece.call)
          .thenAccept(arrival -> Optional.ofNullable(arrival.hold()).ifPresent(Hold::release));
    }
    started.clear();
    pieces.clear();
  }
}

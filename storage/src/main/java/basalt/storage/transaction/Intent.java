package basalt.storage.transaction;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.Origin;
import basalt.api.codec.UntaggedReader;
import basalt.api.codec.UntaggedWriter;
import basalt.api.transaction.RowWrites;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Writes that a region has promised to make if their transaction commits. Until it knows, their
 * rows are locked.
 *
 * @param attempt see {@link Attempts}
 * @param earliest the commit must take at least this sequence number and time
 * @param anchor the row that gets the receipt, or empty if that is elsewhere
 * @param staged for a batch of a large transaction, the keys from its first row to its last. Its
 *     writes are in the region's notes.
 */
public record Intent(
    long attempt,
    Origin.Commit transaction,
    CommitPoint earliest,
    Bytes anchor,
    RowWrites writes,
    Optional<KeyRange> staged) {

  public Intent(
      long attempt,
      Origin.Commit transaction,
      CommitPoint earliest,
      Bytes anchor,
      RowWrites writes) {
    this(attempt, transaction, earliest, anchor, writes, Optional.empty());
  }

  public boolean isBatch() {
    return attempt != Attempts.whole(attempt);
  }

  /** Whether it is that of a large transaction's commit, which every region of its tables gets. */
  public boolean isSeal() {
    return Attempts.isLarge(attempt) && !isBatch();
  }

  public boolean locks(Bytes row) {
    return writes.has(row)
        || anchor.equals(row)
        || (staged.isPresent() && staged.get().contains(row));
  }

  /** Whether it may write a row in the range. */
  public boolean overlaps(KeyRange range) {
    return writes.overlaps(range) || (staged.isPresent() && staged.get().overlaps(range));
  }

  public Intent with(CommitPoint otherEarliest, RowWrites otherWrites) {
    return new Intent(attempt, transaction, otherEarliest, anchor, otherWrites);
  }

  /** Returns the intents of some regions as those of one that has a range of their rows. */
  public static List<Intent> within(KeyRange range, Stream<Intent> intents) {
    return intents
        .map(
            one ->
                new Intent(
                    one.attempt,
                    one.transaction,
                    one.earliest,
                    range.contains(one.anchor) ? one.anchor : Bytes.EMPTY,
                    one.writes.within(range),
                    one.staged.map(range::intersect).filter(keys -> !keys.isEmpty())))
        .filter(one -> one.overlaps(range) || !one.anchor.isEmpty() || one.isSeal())
        .toList();
  }

  /** Joins the intents that one attempt has in a region, after a merge or a repeated call. */
  public static Intent joined(List<Intent> parts) {
    Intent first = Collections.max(parts, Comparator.comparing(Intent::anchor));
    return parts.size() == 1
        ? first
        : first.with(
            first.earliest,
            RowWrites.sorted(parts.stream().flatMap(part -> part.writes.mutations().stream())));
  }

  public Bytes encode() {
    UntaggedWriter out = new UntaggedWriter();
    out.putLongs(attempt, transaction.id())
        .putInt(transaction.changes())
        .putLongs(earliest.sequence(), earliest.millis())
        .putBytes(anchor);
    writes.write(out);
    staged.ifPresent(keys -> out.putBytes(keys.start()).putBytes(keys.end()));
    return out.toBytes();
  }

  public static Intent decode(Bytes encoded) {
    return UntaggedReader.read(
        encoded,
        () -> "A transaction's intent is malformed.",
        in ->
            new Intent(
                in.getLong(),
                new Origin.Commit(in.getLong(), in.getInt()),
                new CommitPoint(in.getLong(), in.getLong()),
                in.getBytes(),
                RowWrites.read(in),
                in.hasMore()
                    ? Optional.of(new KeyRange(in.getBytes(), in.getBytes()))
                    : Optional.empty()));
  }
}

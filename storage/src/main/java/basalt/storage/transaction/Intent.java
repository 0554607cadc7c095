package basalt.storage.transaction;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Origin;
import basalt.api.TableName;
import basalt.api.codec.UntaggedReader;
import basalt.api.codec.UntaggedWriter;
import basalt.api.transaction.RowWrites;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Writes that a region has promised to make if their transaction commits. Until it knows, their
 * rows are locked.
 *
 * @param attempt names one try at the commit, and its row in {@link TableName#COMMITS}
 * @param earliest the commit must take at least this sequence number and time
 * @param isAnchored whether its first row gets the receipt
 */
public record Intent(
    long attempt,
    Origin.Commit transaction,
    CommitPoint earliest,
    boolean isAnchored,
    RowWrites writes) {
  /** Returns the intents of some regions as those of one that has a range of their rows. */
  public static List<Intent> within(KeyRange range, Stream<Intent> intents) {
    return intents
        .filter(one -> one.writes.overlaps(range))
        .map(
            one ->
                new Intent(
                    one.attempt,
                    one.transaction,
                    one.earliest,
                    one.isAnchored && range.contains(one.writes.firstRow()),
                    one.writes.within(range)))
        .toList();
  }

  /** Joins the intents of one attempt that regions had before they merged. */
  public static Intent joined(List<Intent> parts) {
    Intent first = Collections.min(parts, Comparator.comparing(part -> part.writes.firstRow()));
    return new Intent(
        first.attempt,
        first.transaction,
        first.earliest,
        first.isAnchored,
        new RowWrites(
            parts.stream()
                .flatMap(part -> part.writes.mutations().stream())
                .sorted(Comparator.comparing(Mutation::row))
                .toList()));
  }

  public Bytes encode() {
    UntaggedWriter out = new UntaggedWriter();
    out.putLongs(attempt, transaction.id())
        .putInt(transaction.changes())
        .putLongs(earliest.sequence(), earliest.millis())
        .putBoolean(isAnchored);
    writes.write(out);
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
                in.getBoolean(),
                RowWrites.read(in)));
  }
}

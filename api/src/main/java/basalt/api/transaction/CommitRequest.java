package basalt.api.transaction;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.TableName;
import basalt.api.Transaction;
import basalt.api.codec.UntaggedReader;
import basalt.api.codec.UntaggedWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * All that a transaction has read and written. It goes to the region of its <b>anchor</b>, the
 * first row that it writes in its first part, which keeps the receipt of the commit.
 *
 * @param id the same in each repeat of the call
 * @param snapshot 0 if it has read nothing
 * @param batch the number of a large transaction's latest batch, from 1; or 0 in a commit
 */
public record CommitRequest(long id, long snapshot, int batch, List<Part> parts) {
  public static final String SERVICE = "BasaltTransactions";

  /**
   * To {@code hbase:meta}. Given nothing it answers with a snapshot, and given one it keeps that.
   */
  public static final String BEGIN = "Begin";

  /** How long a reservation lasts, and how long staged rows outlast their client. */
  public static final Duration LEASE = Duration.ofSeconds(3);

  public static final int MAX_BATCH = 0xFFFF;

  /** The methods that take a request. */
  public enum Method {
    COMMIT,
    /** With one write, to the anchor. It answers with nothing if the transaction did not commit. */
    SETTLE,
    /** Keeps other writers off the ranges that are read, for a lease. */
    RESERVE,
    RELEASE,
    /** Has the regions keep some writes of a large transaction, and lock their rows. */
    STAGE,
    /** Says that the client of a large transaction is alive. */
    RENEW,
    /** Rolls a large transaction back. */
    DROP;

    private static final Map<String, Method> BY_NAME =
        Stream.of(values()).collect(Collectors.toUnmodifiableMap(Method::name, method -> method));

    public static Optional<Method> named(String name) {
      return Optional.ofNullable(BY_NAME.get(name));
    }
  }

  /** A range of the keys of an index's entries. */
  public record IndexRead(long index, boolean isLocal, KeyRange keys) {}

  /**
   * What it did in one table, or in one region.
   *
   * @param columns those that the reads may have seen
   * @param changes how many mutations it has in all of that table, or 0 if it is large
   * @param hasStaged whether it has further writes to the table, which the regions have already
   */
  public record Part(
      TableName table,
      List<KeyRange> reads,
      ReadColumns columns,
      List<IndexRead> indexReads,
      RowWrites writes,
      int changes,
      boolean hasStaged) {

    public static Part reading(TableName table, List<KeyRange> reads) {
      return new Part(table, reads, ReadColumns.ALL, List.of(), RowWrites.NONE, 0, false);
    }

    public Part with(List<KeyRange> otherReads, RowWrites otherWrites) {
      return new Part(table, otherReads, columns, List.of(), otherWrites, changes, hasStaged);
    }

    public Part withWrites(RowWrites otherWrites) {
      return new Part(table, reads, columns, indexReads, otherWrites, changes, hasStaged);
    }

    public Part withChanges(int count) {
      return new Part(table, reads, columns, indexReads, writes, count, hasStaged);
    }

    public boolean hasReads() {
      return !reads.isEmpty() || !indexReads.isEmpty();
    }
  }

  public CommitRequest {
    if (parts.isEmpty()
        || parts.stream().map(Part::table).distinct().count() < parts.size()
        || snapshot < 0
        || snapshot % 2 != 0
        || batch < 0
        || batch > MAX_BATCH) {
      throw ErrorCode.INVALID_ARGUMENT.exception("A commit is malformed.");
    }
  }

  /** Whether some of its writes are sent ahead of its commit. */
  public boolean isLarge() {
    return batch > 0 || parts.stream().anyMatch(Part::hasStaged);
  }

  public Bytes anchor() {
    RowWrites first = parts.get(0).writes;
    if (first.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.exception("A commit's first part must have a write.");
    }
    return first.firstRow();
  }

  /** Refuses what no client would send with a method, to a region of a table. */
  public void check(Method method, TableName table) {
    boolean isAnchored = method == Method.COMMIT || method == Method.SETTLE;
    boolean isOfLarge = method == Method.STAGE || method == Method.RENEW || method == Method.DROP;
    if ((snapshot == 0 && parts.stream().anyMatch(Part::hasReads))
        || isOfLarge != (batch > 0)
        || ((isAnchored || isOfLarge)
            && (parts.get(0).writes.isEmpty() || !parts.get(0).table.equals(table)))) {
      throw ErrorCode.INVALID_ARGUMENT.exception("A commit is malformed.");
    }
  }

  public CommitRequest withBatch(int number) {
    return new CommitRequest(id, snapshot, number, parts);
  }

  public CommitRequest with(List<Part> otherParts) {
    return new CommitRequest(id, snapshot, batch, otherParts);
  }

  /** Returns it with no reads, and only its first write. */
  public CommitRequest anchorAlone() {
    RowWrites first = new RowWrites(parts.get(0).writes.mutations().subList(0, 1));
    return with(
        IntStream.range(0, parts.size())
            .mapToObj(i -> parts.get(i).with(List.of(), i == 0 ? first : RowWrites.NONE))
            .toList());
  }

  public Bytes encode() {
    UntaggedWriter out = new UntaggedWriter().putLongs(id, snapshot).putInt(batch);
    return out.putList(
            parts,
            part -> {
              out.putText(part.table.toString());
              out.putList(part.reads, range -> out.putBytes(range.start()).putBytes(range.end()));
              part.columns.write(out);
              out.putList(
                  part.indexReads,
                  one ->
                      out.putLongs(one.index)
                          .putBoolean(one.isLocal)
                          .putBytes(one.keys.start())
                          .putBytes(one.keys.end()));
              part.writes.write(out);
              out.putInt(part.changes).putBoolean(part.hasStaged);
            })
        .toBytes();
  }

  public static CommitRequest decode(Bytes encoded) {
    // The client's count leaves out the names of tables.
    if (encoded.length() > Transaction.MAX_BYTES + (1 << 20)) {
      throw ErrorCode.WRITE_TOO_BIG.exception(
          "A transaction takes at most %d MB.", Transaction.MAX_BYTES >> 20);
    }
    return UntaggedReader.read(
        encoded,
        () -> "A commit is malformed.",
        in ->
            new CommitRequest(in.getLong(), in.getLong(), in.getInt(), in.getList(() -> part(in))));
  }

  private static Part part(UntaggedReader in) {
    return new Part(
        TableName.of(in.getText()),
        in.getList(() -> range(in)),
        ReadColumns.read(in),
        in.getList(() -> new IndexRead(in.getLong(), in.getBoolean(), range(in))),
        RowWrites.read(in),
        in.getInt(),
        in.getBoolean());
  }

  private static KeyRange range(UntaggedReader in) {
    return new KeyRange(in.getBytes(), in.getBytes());
  }
}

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
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that a transaction has read and written. It goes to the region of its <b>anchor</b>, the
 * first row that it writes in its first part, which keeps the receipt of the commit.
 *
 * @param id the same in each repeat of the call
 */
public record CommitRequest(long id, long snapshot, List<Part> parts) {
  public static final String SERVICE = "BasaltTransactions";

  /** To {@code hbase:meta}, with nothing. It answers with a snapshot. */
  public static final String BEGIN = "Begin";

  /** How long a reservation lasts. */
  public static final Duration LEASE = Duration.ofSeconds(3);

  /** The methods that take a request. */
  public enum Method {
    COMMIT,
    /** With one write, to the anchor. It answers with nothing if the transaction did not commit. */
    SETTLE,
    /** Keeps other writers off the ranges that are read, for a lease. */
    RESERVE,
    RELEASE;

    public static Optional<Method> named(String name) {
      return Stream.of(values()).filter(method -> method.name().equals(name)).findFirst();
    }
  }

  /**
   * What it did in one table, or in one region.
   *
   * @param changes how many mutations it has in all of that table
   */
  public record Part(TableName table, List<KeyRange> reads, RowWrites writes, int changes) {}

  public CommitRequest {
    if (parts.isEmpty()
        || parts.stream().map(Part::table).distinct().count() < parts.size()
        || snapshot <= 0
        || snapshot % 2 != 0) {
      throw ErrorCode.INVALID_ARGUMENT.exception("A commit is malformed.");
    }
  }

  /** Returns it with only its first write. */
  public CommitRequest anchorAlone() {
    Part first = parts.get(0);
    return new CommitRequest(
        id,
        snapshot,
        List.of(
            new Part(
                first.table, List.of(), new RowWrites(first.writes.mutations().subList(0, 1)), 0)));
  }

  public Bytes encode() {
    UntaggedWriter out = new UntaggedWriter().putLongs(id, snapshot);
    return out.putList(
            parts,
            part -> {
              out.putText(part.table.toString());
              out.putList(part.reads, range -> out.putBytes(range.start()).putBytes(range.end()));
              part.writes.write(out);
              out.putInt(part.changes);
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
        in -> new CommitRequest(in.getLong(), in.getLong(), in.getList(() -> part(in))));
  }

  private static Part part(UntaggedReader in) {
    return new Part(
        TableName.of(in.getText()),
        in.getList(() -> new KeyRange(in.getBytes(), in.getBytes())),
        RowWrites.read(in),
        in.getInt());
  }
}

package basalt.api.transaction;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Durability;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.TimeRange;
import basalt.api.Write;
import basalt.api.codec.UntaggedReader;
import basalt.api.codec.UntaggedWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a transaction does to some rows of one table: puts and deletes, in order of row. A row's
 * deletes take effect before its puts.
 */
public record RowWrites(List<Mutation> mutations) {
  public static final RowWrites NONE = new RowWrites(List.of());

  public RowWrites {
    mutations = List.copyOf(mutations);
    for (int i = 0; i < mutations.size(); i++) {
      if (mutations.get(i).kind().isDelta()
          || (i > 0 && mutations.get(i - 1).row().compareTo(mutations.get(i).row()) > 0)) {
        throw ErrorCode.INVALID_ARGUMENT.exception("A transaction's writes are malformed.");
      }
    }
  }

  /** The mutations of a row keep their order. */
  public static RowWrites sorted(Stream<Mutation> mutations) {
    return new RowWrites(mutations.sorted(Comparator.comparing(Mutation::row)).toList());
  }

  public boolean isEmpty() {
    return mutations.isEmpty();
  }

  public Bytes firstRow() {
    return mutations.get(0).row();
  }

  /** Returns the keys from its first row to its last. */
  public KeyRange span() {
    return new KeyRange(firstRow(), mutations.get(mutations.size() - 1).row().successor());
  }

  public boolean overlaps(KeyRange range) {
    int first = countBefore(range.start());
    return first < mutations.size() && range.endsAfter(mutations.get(first).row());
  }

  public boolean has(Bytes row) {
    int first = countBefore(row);
    return first < mutations.size() && mutations.get(first).row().equals(row);
  }

  public RowWrites within(KeyRange range) {
    int from = countBefore(range.start());
    int to = range.end().isEmpty() ? mutations.size() : countBefore(range.end());
    return from == 0 && to == mutations.size()
        ? this
        : new RowWrites(mutations.subList(from, Math.max(from, to)));
  }

  /** Leaves out the puts that have no cells, and only lock their rows. */
  public RowWrites withoutEmpty() {
    List<Mutation> rest = new ArrayList<>(mutations);
    return rest.removeIf(one -> one.kind() == Mutation.Kind.PUT && one.cells().isEmpty())
        ? new RowWrites(rest)
        : this;
  }

  /** Returns them as one atomic write. */
  public Write toWrite() {
    return new Write(mutations, List.of());
  }

  private int countBefore(Bytes row) {
    int low = 0;
    for (int high = mutations.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (mutations.get(middle).row().compareTo(row) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  public Bytes encode() {
    UntaggedWriter out = new UntaggedWriter();
    write(out);
    return out.toBytes();
  }

  public static RowWrites decode(Bytes encoded) {
    return UntaggedReader.read(
        encoded, () -> "A transaction's writes are malformed.", RowWrites::read);
  }

  public void write(UntaggedWriter out) {
    out.putList(
        mutations,
        one -> {
          out.putBoolean(one.kind() == Mutation.Kind.PUT)
              .putBytes(one.row())
              .putLongs(one.timestamp(), one.ttlMillis());
          out.putList(
              one.cells(),
              cell ->
                  out.putBytes(cell.family())
                      .putBytes(cell.qualifier())
                      .putLongs(cell.timestamp(), cell.ttlMillis())
                      .putByte(cell.type().code())
                      .putBytes(cell.value()));
          out.putList(
              one.attributes().entrySet(),
              named -> out.putText(named.getKey()).putBytes(named.getValue()));
        });
  }

  public static RowWrites read(UntaggedReader in) {
    return new RowWrites(in.getList(() -> mutation(in)));
  }

  private static Mutation mutation(UntaggedReader in) {
    Mutation.Kind kind = in.getBoolean() ? Mutation.Kind.PUT : Mutation.Kind.DELETE;
    Bytes row = in.getBytes();
    long timestamp = in.getLong();
    long ttlMillis = in.getLong();
    return new Mutation(
        kind,
        row,
        in.getList(() -> cell(in, row)),
        timestamp,
        Durability.SYNC_WAL,
        ttlMillis,
        TimeRange.ALL,
        attributes(in));
  }

  private static Map<String, Bytes> attributes(UntaggedReader in) {
    int count = in.getInt();
    if (count == 0) {
      return Map.of();
    }
    Map<String, Bytes> attributes = new HashMap<>();
    for (int left = count; left > 0; left--) {
      attributes.put(in.getText(), in.getBytes());
    }
    return attributes;
  }

  private static Cell cell(UntaggedReader in, Bytes row) {
    Bytes family = in.getBytes();
    Bytes qualifier = in.getBytes();
    long timestamp = in.getLong();
    long ttlMillis = in.getLong();
    return new Cell(
        row, family, qualifier, timestamp, CellType.ofCode(in.getByte()), in.getBytes(), ttlMillis);
  }
}

package basalt.api.index;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Some entries of an index, from one region, as a client gets them from {@link #SERVICE}.
 *
 * @param entries each a key and a value
 * @param hasMore whether the region may have more
 */
public record EntryPage(List<Map.Entry<Bytes, Bytes>> entries, boolean hasMore) {
  /** The built-in endpoint that keeps and reads indexes. */
  public static final String SERVICE = "BasaltIndex";

  /** The method that answers a {@link Request} with a page. */
  public static final String READ = "Read";

  /** Collects entries until a page is full. */
  public static final class Builder {
    private static final int MAX_BYTES = 1 << 20;

    private final List<Map.Entry<Bytes, Bytes>> entries = new ArrayList<>();
    private final int limit;
    private long bytes;
    private boolean hasMore;

    public Builder(int limit) {
      this.limit = limit;
    }

    /** Returns false, and leaves the entry out, if the page is full. */
    public boolean add(Bytes key, Bytes value) {
      hasMore = entries.size() >= limit || bytes >= MAX_BYTES;
      bytes += key.length() + value.length();
      return !hasMore && entries.add(Map.entry(key, value));
    }

    public EntryPage build() {
      return new EntryPage(entries, hasMore);
    }
  }

  /** Returns the same entries, none of which can answer for its row. */
  public EntryPage unconfirmed() {
    return new EntryPage(
        entries.stream().map(entry -> Map.entry(entry.getKey(), EntryFormat.UNCONFIRMED)).toList(),
        hasMore);
  }

  /**
   * Asks for the first or last entries in a range of entries' keys.
   *
   * @param snapshot that of a transaction; or 0, for the present entries of a local index
   */
  public record Request(long index, KeyRange keys, boolean reversed, int limit, long snapshot) {
    public Bytes encode() {
      ByteBuffer out =
          ByteBuffer.allocate(
              2 * Long.BYTES + 1 + Integer.BYTES + sizeOf(keys.start(), keys.end()));
      put(out.putLong(index), keys.start(), keys.end());
      return Bytes.wrap(out.put((byte) (reversed ? 1 : 0)).putInt(limit).putLong(snapshot).array());
    }

    public static Request decode(Bytes encoded) {
      ByteBuffer in = ByteBuffer.wrap(encoded.array());
      return new Request(
          in.getLong(),
          new KeyRange(get(in), get(in)),
          in.get() != 0,
          in.getInt(),
          in.hasRemaining() ? in.getLong() : 0);
    }
  }

  public Bytes encode() {
    ByteBuffer out =
        ByteBuffer.allocate(
            1 + entries.stream().mapToInt(entry -> sizeOf(entry.getKey(), entry.getValue())).sum());
    out.put((byte) (hasMore ? 1 : 0));
    entries.forEach(entry -> put(out, entry.getKey(), entry.getValue()));
    return Bytes.wrap(out.array());
  }

  public static EntryPage decode(Bytes encoded) {
    ByteBuffer in = ByteBuffer.wrap(encoded.array());
    boolean hasMore = in.get() != 0;
    List<Map.Entry<Bytes, Bytes>> entries = new ArrayList<>();
    while (in.hasRemaining()) {
      entries.add(Map.entry(get(in), get(in)));
    }
    return new EntryPage(entries, hasMore);
  }

  private static int sizeOf(Bytes first, Bytes second) {
    return 2 * Character.BYTES + first.length() + second.length();
  }

  private static void put(ByteBuffer out, Bytes first, Bytes second) {
    out.putChar((char) first.length()).put(first.array());
    out.putChar((char) second.length()).put(second.array());
  }

  private static Bytes get(ByteBuffer in) {
    byte[] bytes = new byte[in.getChar()];
    in.get(bytes);
    return Bytes.wrap(bytes);
  }
}

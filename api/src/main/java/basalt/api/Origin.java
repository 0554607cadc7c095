package basalt.api;

import basalt.api.codec.UntaggedReader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Where and when a change was first made. A mutation that {@link #carrying carries} one repeats
 * that change. Its cells then take their place among others of the same timestamp by their origins,
 * whichever came first, and are not replicated to a site that they have passed.
 *
 * @param sites the ids of the clusters that it has passed, from the first on. None if it was made
 *     in the one that tells of it.
 * @param millis when the first committed it
 * @param sequence orders that cluster's changes of one row within a millisecond
 * @param isStamped whether that cluster chose the timestamps. Then a put that follows a delete
 *     within one millisecond is not hidden by it.
 * @param commit the transaction that made it, if any. All changes of that have the same time here.
 */
public record Origin(
    List<UUID> sites, long millis, long sequence, boolean isStamped, @Nullable Commit commit) {
  /**
   * A transaction.
   *
   * @param changes how many it made in this table, or 0 if it was sent in several parts
   */
  public record Commit(long id, int changes) {}

  private static final int STAMPED = 1;
  private static final int HAS_COMMIT = 2;
  private static final int COMMIT_BYTES = Long.BYTES + Integer.BYTES;

  public static final int MAX_SITES = 100;

  private static final String ATTRIBUTE = "_origin";
  private static final int FIXED_BYTES = 1 + 2 * Long.BYTES;

  public Origin {
    sites = List.copyOf(sites);
    if (sites.size() > MAX_SITES || millis < 0 || sequence < 0) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A change's origin has over %d sites, or a negative time or number.", MAX_SITES);
    }
  }

  public Origin(List<UUID> sites, long millis, long sequence, boolean isStamped) {
    this(sites, millis, sequence, isStamped, null);
  }

  /** Returns the origin that a mutation carries, if any. */
  public static @Nullable Origin of(Mutation mutation) {
    Bytes encoded = mutation.attributes().get(ATTRIBUTE);
    return encoded == null ? null : decode(encoded);
  }

  /** Returns it as the change leaves a cluster. */
  public Origin leaving(UUID site) {
    List<UUID> passed = new ArrayList<>(sites);
    passed.add(site);
    return new Origin(passed, millis, sequence, isStamped, commit);
  }

  /** Whether the first cluster chose the timestamp of this cell of the change. */
  public boolean stamped(Cell cell) {
    return isStamped && (cell.timestamp() == millis || cell.type() == CellType.DELETE_VERSION);
  }

  /** Returns the write that repeats a change of these cells: at least one, all of one row. */
  public Write carrying(List<Cell> cells) {
    return Write.of(cells, Map.of(ATTRIBUTE, encode()));
  }

  /** Returns the length of its encoded form. */
  public int sizeBytes() {
    return FIXED_BYTES + (commit == null ? 0 : COMMIT_BYTES) + sites.size() * 2 * Long.BYTES;
  }

  public Bytes encode() {
    ByteBuffer out = ByteBuffer.allocate(sizeBytes());
    out.put((byte) ((isStamped ? STAMPED : 0) | (commit == null ? 0 : HAS_COMMIT)))
        .putLong(millis)
        .putLong(sequence);
    if (commit != null) {
      out.putLong(commit.id).putInt(commit.changes);
    }
    for (UUID site : sites) {
      out.putLong(site.getMostSignificantBits()).putLong(site.getLeastSignificantBits());
    }
    return Bytes.wrap(out.array());
  }

  public static Origin decode(Bytes encoded) {
    return UntaggedReader.read(encoded, () -> "A change's origin is malformed.", Origin::read);
  }

  private static Origin read(UntaggedReader in) {
    int flags = in.getByte();
    long millis = in.getLong();
    long sequence = in.getLong();
    Commit commit = (flags & HAS_COMMIT) == 0 ? null : new Commit(in.getLong(), in.getInt());
    List<UUID> sites = new ArrayList<>(1);
    while (in.hasMore() && sites.size() <= MAX_SITES) {
      sites.add(new UUID(in.getLong(), in.getLong()));
    }
    return new Origin(sites, millis, sequence, (flags & STAMPED) != 0, commit);
  }
}

package basalt.storage.layout;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Origin;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.PeerLinks;
import basalt.storage.cell.Family;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The hidden family of what is remembered about recent writes: {@link Nonces}, and origins. A note
 * is in the write's row and record. So it survives whatever the row survives, restarts and splits
 * included, and costs disk rather than memory.
 */
public final class WriteNotes {
  public static final long FAMILY_ID = 0;

  /** No repeat of a call is expected later than this. */
  public static final long LIFE_MILLIS = Duration.ofMinutes(30).toMillis();

  private static final Family FAMILY =
      Family.of(
          FAMILY_ID, FamilySchema.of("").with("BLOOMFILTER", "ROWCOL").with("BLOCKSIZE", "4096"));

  private WriteNotes() {}

  /** Peers may take writes too, which may come as late as this table's may reach them. */
  static Family family(@Nullable PeerLinks peers) {
    return FAMILY.withTtl(Math.max(LIFE_MILLIS, peers == null ? 0 : peers.retentionMillis()));
  }

  /** Returns the column that has the origin of the write with a sequence number. */
  public static Bytes originColumn(long sequence) {
    return Bytes.of(sequence);
  }

  public static Cell of(Bytes row, long sequence, Origin origin) {
    return of(row, originColumn(sequence), origin.encode());
  }

  static Cell of(Bytes row, Bytes qualifier, Bytes value) {
    return new Cell(row, FAMILY.name(), qualifier, Cell.LATEST, CellType.PUT, value);
  }
}

package basalt.storage.cell;

import basalt.api.CellView;
import basalt.api.Mutation;

/** A view of a cell with what the engine knows about it besides. */
public class StoredCell extends CellView {
  /** The cell's place in the order of its region's writes. */
  public long sequence;

  /** Whether the server chose the timestamp. Between two such cells, sequence breaks a tie. */
  public boolean stamped;

  /** Whether the value is still on the disk, and only its length is known. */
  public boolean lacksValue;

  /** Call before using a value that the cell may {@link #lacksValue lack}. */
  public void loadValue() {}

  /** Lets go of a value that {@link #loadValue} can read again. */
  public void unloadValue() {}

  /** Returns the last moment at which the cell's own TTL lets it be read. */
  public final long expiresAt() {
    return ttlMillis > Long.MAX_VALUE - timestamp ? Long.MAX_VALUE : timestamp + ttlMillis;
  }

  /** Whether this version of a column comes before the other. */
  public final boolean precedes(StoredCell other) {
    if (timestamp != other.timestamp) {
      return timestamp > other.timestamp;
    }
    return type != other.type ? type.code() > other.type.code() : sequence > other.sequence;
  }

  /** Returns a view of the same bytes that does not move with this one. */
  public final StoredCell copy() {
    StoredCell copy = new StoredCell();
    copy.copyFrom(this);
    copy.sequence = sequence;
    copy.stamped = stamped;

    return copy;
  }

  /** Returns one line, without the family, which files do not name. */
  public final String describe() {
    return "row='%s' qualifier='%s' timestamp=%s type=%s sequence=%s%s value='%s'"
        .formatted(
            copyRow(),
            copyQualifier(),
            timestamp,
            type,
            sequence,
            ttlMillis == Mutation.FOREVER ? "" : " ttl=" + ttlMillis,
            copyValue());
  }
}

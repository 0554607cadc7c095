package basalt.api;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A change to one row.
 *
 * @param cells what to store; for an increment or append, what to add to each column
 * @param timestamp how far a delete with no cells, which covers all families, reaches
 * @param ttlMillis how long after its timestamp each cell lives, or {@link #FOREVER}
 * @param timeRange where an increment or append looks for the value to build on
 * @param attributes named values for the table's observers. They are not stored.
 */
public record Mutation(
    Kind kind,
    Bytes row,
    List<Cell> cells,
    long timestamp,
    Durability durability,
    long ttlMillis,
    TimeRange timeRange,
    Map<String, Bytes> attributes) {

  public static final long FOREVER = Long.MAX_VALUE;

  /** What a mutation does with its cells. */
  public enum Kind {
    PUT,
    DELETE,
    INCREMENT,
    APPEND;

    /** Whether the new value depends on the old, so that repeating the mutation is not safe. */
    public boolean isDelta() {
      return this == INCREMENT || this == APPEND;
    }
  }

  public Mutation {
    Cell.checkRow(row);
    cells = List.copyOf(cells);
    attributes = Map.copyOf(attributes);
  }

  /** A repeated delete of the newest version would take the next one too. */
  boolean isSafeToRepeat() {
    return kind == Kind.PUT
        || (kind == Kind.DELETE
            && cells.stream()
                .noneMatch(
                    cell ->
                        cell.type() == CellType.DELETE_VERSION && cell.timestamp() == Cell.LATEST));
  }

  /** Returns a mutation of these cells, of which there is at least one, all of one row. */
  public static Mutation of(Kind kind, List<Cell> cells) {
    return new Mutation(
        kind,
        cells.get(0).row(),
        cells,
        Cell.LATEST,
        Durability.USE_DEFAULT,
        FOREVER,
        TimeRange.ALL,
        Map.of());
  }

  public Mutation with(List<Cell> otherCells) {
    return new Mutation(
        kind, row, otherCells, timestamp, durability, ttlMillis, timeRange, attributes);
  }

  public static Builder put(Bytes row) {
    return new Builder(Kind.PUT, row);
  }

  /** Starts a delete. One that names no family or column deletes the whole row. */
  public static Builder delete(Bytes row) {
    return new Builder(Kind.DELETE, row);
  }

  public static Builder increment(Bytes row) {
    return new Builder(Kind.INCREMENT, row);
  }

  public static Builder append(Bytes row) {
    return new Builder(Kind.APPEND, row);
  }

  /** Collects the cells of a mutation. */
  public static final class Builder {
    private final Kind kind;
    private final Bytes row;
    private final List<Cell> cells = new ArrayList<>();
    private long timestamp = Cell.LATEST;
    private Durability durability = Durability.USE_DEFAULT;
    private long ttlMillis = FOREVER;
    private TimeRange timeRange = TimeRange.ALL;
    private Map<String, Bytes> attributes = Map.of();

    private Builder(Kind kind, Bytes row) {
      this.kind = kind;
      this.row = row;
    }

    /** Sets the timestamp of the cells added from here on. Without it the server stamps them. */
    public Builder at(long timestamp) {
      this.timestamp = timestamp;
      return this;
    }

    /** Adds the value to put or append, or the {@link Bytes#of(long) amount} to increment by. */
    public Builder value(Bytes family, Bytes qualifier, Bytes value) {
      cells.add(new Cell(row, family, qualifier, timestamp, CellType.PUT, value));
      return this;
    }

    public Builder value(String family, String qualifier, Bytes value) {
      return value(Bytes.of(family), Bytes.of(qualifier), value);
    }

    /** Adds a delete marker. A version marker with no timestamp takes the newest version. */
    public Builder marker(CellType type, Bytes family, Bytes qualifier) {
      cells.add(new Cell(row, family, qualifier, timestamp, type, Bytes.EMPTY));
      return this;
    }

    /** Deletes all versions of a column. */
    public Builder column(String family, String qualifier) {
      return marker(CellType.DELETE_COLUMN, Bytes.of(family), Bytes.of(qualifier));
    }

    /** Deletes all columns of a family. */
    public Builder family(String family) {
      return marker(CellType.DELETE_FAMILY, Bytes.of(family), Bytes.EMPTY);
    }

    public Builder durability(Durability durability) {
      this.durability = durability;
      return this;
    }

    public Builder ttl(Duration ttl) {
      this.ttlMillis = ttl.toMillis();
      return this;
    }

    public Builder timeRange(TimeRange timeRange) {
      this.timeRange = timeRange;
      return this;
    }

    /** Adds a named value for the table's observers. */
    public Builder attribute(String name, Bytes value) {
      attributes = attributes.isEmpty() ? new HashMap<>() : attributes;
      attributes.put(name, value);
      return this;
    }

    public Mutation build() {
      return new Mutation(
          kind, row, cells, timestamp, durability, ttlMillis, timeRange, attributes);
    }
  }
}

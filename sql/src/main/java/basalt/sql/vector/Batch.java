package basalt.sql.vector;

import static java.util.Objects.requireNonNull;

import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Some rows, as a vector for each column. A column is made when it is first asked for, and then
 * only for these rows. So one that a filter does not need is never made for the rows that fail. One
 * thread at a time.
 */
public final class Batch {
  /** So that the vectors of one batch stay in the processor's cache. */
  public static final int ROWS = 4096;

  /** Where the columns come from. */
  private interface Source {
    /** Takes null for all rows. */
    Vector read(int column, int @Nullable [] rows);
  }

  private final int size;
  private final Source source;

  /** Its rows among those of the source, or null if it has all. */
  private final int @Nullable [] rows;

  private final @Nullable Vector[] made;

  private Batch(int size, int width, Source source, int @Nullable [] rows) {
    this.size = size;
    this.source = source;
    this.rows = rows;
    made = new Vector[width];
  }

  /** A column that is null must not be asked for. */
  public static Batch of(int size, @Nullable Vector... columns) {
    return new Batch(
        size,
        columns.length,
        (column, rows) -> {
          Vector vector = requireNonNull(columns[column]);
          return rows == null ? vector.expanded() : vector.pick(rows);
        },
        null);
  }

  public static Batch of(int size, int width, IntFunction<Vector> column) {
    Vector[] columns = new Vector[width];
    Arrays.setAll(columns, column);
    return of(size, columns);
  }

  public static Batch ofNulls(int size, int width) {
    Vector nulls = Vector.repeat(Value.NULL, size);
    return of(size, width, column -> nulls);
  }

  /** Returns the rows of each in turn. They should be {@link #compact}. */
  public static Batch concat(List<Batch> parts, int width) {
    return of(
        parts.stream().mapToInt(Batch::size).sum(),
        width,
        column -> Vectors.concat(parts.stream().map(part -> part.column(column)).toList()));
  }

  public int size() {
    return size;
  }

  public int width() {
    return made.length;
  }

  public Vector column(int column) {
    Vector vector = made[column];
    if (vector == null) {
      vector = source.read(column, rows);
      made[column] = vector;
    }
    return vector;
  }

  private Vector read(int column, int @Nullable [] positions) {
    if (positions == null) {
      return column(column);
    }
    Vector vector = made[column];
    return vector != null
        ? vector.pick(positions)
        : source.read(column, rows == null ? positions : Positions.pick(rows, positions));
  }

  /** Returns the rows at these positions, which may repeat. */
  public Batch pick(int[] positions) {
    return new Batch(
        positions.length,
        width(),
        source,
        rows == null ? positions : Positions.pick(rows, positions));
  }

  /** The same for positions that ascend. */
  public Batch keep(int[] positions) {
    return positions.length == size ? this : pick(positions);
  }

  public Batch slice(int from, int to) {
    return to - from == size ? this : pick(Positions.range(from, to));
  }

  /** Returns its columns, and then those of another with as many rows. */
  public Batch beside(Batch other) {
    return new Batch(
        size,
        width() + other.width(),
        (column, positions) ->
            column < width() ? read(column, positions) : other.read(column - width(), positions),
        null);
  }

  /** Returns the columns at these positions. */
  public Batch columns(int[] columns) {
    return new Batch(
        size, columns.length, (column, positions) -> read(columns[column], positions), null);
  }

  /** Returns it with all its columns made, and holding on to nothing else. */
  public Batch compact() {
    return of(size, width(), column -> column(column).compact());
  }

  public long memoryBytes() {
    long bytes = 0;
    for (int column = 0; column < width(); column++) {
      bytes += column(column).memoryBytes();
    }
    return bytes;
  }

  /** It should be {@link #compact}. */
  public void pack(Packer out) {
    out.count(size).count(width());
    for (int column = 0; column < width(); column++) {
      PackedVectors.pack(column(column), out);
    }
  }

  /** Refuses one of more than so many rows. */
  public static Batch unpack(Unpacker in, int maxRows) {
    int size = in.below(maxRows + 1);
    return of(size, in.below(in.remaining() + 1), column -> PackedVectors.unpack(in, size));
  }
}

package basalt.api.index;

import basalt.api.Bytes;
import java.util.List;

/**
 * A secondary index. It orders rows by the newest visible values of its parts, and then by key. A
 * row is in it if it has at least one of the indexed columns.
 *
 * @param parts of which at least one is a column
 * @param covered further columns that the index can return without a look at the row
 * @param local whether it is kept with each region, and not in a table of its own
 */
public record IndexSchema(String name, List<Part> parts, List<Column> covered, boolean local) {
  public IndexSchema {
    parts = List.copyOf(parts);
    covered = List.copyOf(covered);
  }

  /** Values sort as bytes do. A missing one is lower than all, the empty one included. */
  public record Part(Source source, boolean descending) {}

  /** Where a part's value comes from. */
  public sealed interface Source {}

  /** The value of a column. */
  public record Column(Bytes family, Bytes qualifier) implements Source {}

  /**
   * A field of the row key. One of no bytes counts as missing.
   *
   * @param fields the key's layout from its start, up to and including that field
   */
  public record KeyField(List<FieldShape> fields) implements Source {
    public KeyField {
      fields = List.copyOf(fields);
    }
  }

  /**
   * How a field lies in a row key.
   *
   * @param width its bytes; or {@link #TERMINATED}, or {@link #REST}
   * @param inverted whether its bits, and those of its terminator, are flipped
   */
  public record FieldShape(int width, boolean inverted) {
    /** The field ends at a zero byte, which is not part of it, or at the end of the key. */
    public static final int TERMINATED = 0;

    /** The field is all the rest of the key. */
    public static final int REST = -1;
  }
}

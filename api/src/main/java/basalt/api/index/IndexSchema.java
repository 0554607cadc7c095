package basalt.api.index;

import basalt.api.Bytes;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A secondary index. It orders rows by the newest visible values of its parts, and then by key. A
 * row is in it if it has at least one of the indexed columns, or with {@code everyRow} any cell.
 *
 * @param parts of which at least one is a column
 * @param covered further columns that the index can return without a look at the row
 * @param local whether it is kept with each region, and not in a table of its own
 * @param unique whether no two rows may have the same values. Rows that lack one are not compared.
 */
public record IndexSchema(
    String name,
    List<Part> parts,
    List<Column> covered,
    boolean local,
    boolean everyRow,
    boolean unique) {
  public IndexSchema(String name, List<Part> parts, List<Column> covered, boolean local) {
    this(name, parts, covered, local, false, false);
  }

  public IndexSchema {
    parts = List.copyOf(parts);
    covered = List.copyOf(covered);
  }

  /** Returns a global index on these columns, each ascending. */
  public static IndexSchema on(String name, Column... columns) {
    return new IndexSchema(
        name, Stream.of(columns).map(column -> new Part(column, false)).toList(), List.of(), false);
  }

  public IndexSchema covering(List<Column> columns) {
    return new IndexSchema(name, parts, columns, local, everyRow, unique);
  }

  public IndexSchema asLocal() {
    return new IndexSchema(name, parts, covered, true, everyRow, unique);
  }

  public IndexSchema asUnique() {
    return new IndexSchema(name, parts, covered, local, everyRow, true);
  }

  /** Returns the columns that the parts are, or are computed from. */
  public Stream<Column> indexedColumns() {
    return parts.stream()
        .map(Part::source)
        .flatMap(
            source ->
                source instanceof Computed computed
                    ? computed.inputs().stream()
                    : source instanceof Column column ? Stream.of(column) : Stream.empty());
  }

  /** Returns each indexed or covered column once, in the order of a row's cells. */
  public List<Column> columns() {
    return Stream.concat(indexedColumns(), covered.stream())
        .distinct()
        .sorted(Comparator.comparing(Column::family).thenComparing(Column::qualifier))
        .toList();
  }

  /** Values sort as bytes do. A missing one is lower than all, the empty one included. */
  public record Part(Source source, boolean descending, Form form) {
    public Part(Source source, boolean descending) {
      this(source, descending, Form.AS_IT_IS);
    }
  }

  /**
   * Gives one key to the cells that a reader takes for one value, whichever client wrote them.
   *
   * @param isBoolean whether any byte but zero is 1
   * @param paddedWidth unless it is 0, spaces fill the value up to it, and only spaces are no bytes
   */
  public record Form(boolean emptyIsMissing, boolean isBoolean, int paddedWidth) {
    public static final Form AS_IT_IS = new Form(false, false, 0);

    /** Returns null for a value that counts as missing. */
    public @Nullable Bytes of(Bytes value) {
      Bytes formed = paddedWidth > 0 ? padded(value) : value;
      if (isBoolean && formed.length() == 1 && formed.array()[0] != 0) {
        return Bytes.wrap(new byte[] {1});
      }
      return emptyIsMissing && formed.isEmpty() ? null : formed;
    }

    private Bytes padded(Bytes value) {
      // A longer key is refused all the same.
      int width = Math.min(paddedWidth, EntryKeys.MAX_BYTES);
      int length = value.length();
      while (length > 0 && value.array()[length - 1] == ' ') {
        length--;
      }
      byte[] padded = Arrays.copyOf(value.array(), length == 0 ? 0 : Math.max(length, width));
      Arrays.fill(padded, length, padded.length, (byte) ' ');
      return Bytes.wrap(padded);
    }
  }

  /** Where a part's value comes from. */
  public sealed interface Source {}

  /**
   * The value of an expression of SQL.
   *
   * @param text as it was written
   * @param formula what a {@link FormulaCompiler} takes
   */
  public record Computed(String text, List<Column> inputs, Bytes formula) implements Source {
    public Computed {
      inputs = List.copyOf(inputs);
    }
  }

  /** The value of a column. */
  public record Column(Bytes family, Bytes qualifier) implements Source {
    public static Column of(String family, String qualifier) {
      return new Column(Bytes.of(family), Bytes.of(qualifier));
    }
  }

  /**
   * A field of the row key. One of no bytes counts as missing.
   *
   * @param fields the key's layout from its start, up to and including that field
   */
  public record KeyField(List<FieldShape> fields) implements Source {
    public KeyField {
      fields = List.copyOf(fields);
    }

    /** Returns the field's value in a key, with its bits flipped back if need be; or null. */
    public @Nullable Bytes valueIn(Bytes row) {
      byte[] key = row.array();
      int start = 0;
      int end = 0;
      int next = 0;
      for (FieldShape field : fields) {
        start = Math.min(next, key.length);
        end = field.endIn(key, start);
        next = field.width() == FieldShape.TERMINATED ? end + 1 : end;
      }
      if (start == end) {
        return null;
      }
      byte[] value = Arrays.copyOfRange(key, start, end);
      if (fields.get(fields.size() - 1).inverted()) {
        for (int i = 0; i < value.length; i++) {
          value[i] = (byte) ~value[i];
        }
      }
      return Bytes.wrap(value);
    }
  }

  /**
   * How a field lies in a row key.
   *
   * @param width its bytes; or {@link #TERMINATED}, or {@link #REST}
   * @param inverted whether its bits, and those of its terminator, are flipped
   */
  public record FieldShape(int width, boolean inverted) {
    /**
     * The field ends at a zero byte, which is not part of it, or at the end of the key. A missing
     * field is a single zero byte even if it is inverted, as in Phoenix, so that it sorts first.
     */
    public static final int TERMINATED = 0;

    /** The field is all the rest of the key. */
    public static final int REST = -1;

    private int endIn(byte[] key, int start) {
      if (width != TERMINATED) {
        return width == REST ? key.length : start + Math.min(width, key.length - start);
      }
      if (start < key.length && key[start] == 0) {
        return start;
      }
      int end = start;
      while (end < key.length && key[end] != (inverted ? -1 : 0)) {
        end++;
      }
      return end;
    }
  }
}

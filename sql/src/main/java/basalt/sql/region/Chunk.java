package basalt.sql.region;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.value.Value;
import basalt.sql.vector.Vector;
import basalt.sql.vector.Vectors;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * The rows of a range of keys, as columns. The node's cache keeps chunks, and a scan brings each up
 * to date as it comes to it. Immutable.
 *
 * @param keys the raw ones, in order
 * @param keyFields the layout by which its columns of the key were read
 */
record Chunk(
    KeyRange range, Vector keys, List<ColumnDef> keyFields, Map<ColumnDef, Vector> columns) {
  /** For the map's entry and the vector's own fields. */
  private static final int COLUMN_BYTES = 256;

  int size() {
    return keys.size();
  }

  long memoryBytes() {
    return keys.memoryBytes()
        + columns.values().stream().mapToLong(column -> COLUMN_BYTES + column.memoryBytes()).sum();
  }

  Bytes keyAt(int row) {
    return Bytes.wrap(keys.get(row, new Value()).toBytes());
  }

  /** Returns the first row whose key is not below this one. */
  int firstFrom(Bytes key) {
    Value register = new Value();
    int low = 0;
    int high = key.isEmpty() ? 0 : size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      Value found = keys.get(middle, register);
      if (Bytes.compare(found.bytes, found.offset, found.length, key.array(), 0, key.length())
          < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Returns the first row past a range. */
  int endOf(KeyRange asked) {
    return asked.end().isEmpty() ? size() : firstFrom(asked.end());
  }

  /** Returns it for a relation with this key. A view may have more fields than its table. */
  Chunk withKeyFields(List<ColumnDef> fields) {
    if (fields.equals(keyFields)) {
      return this;
    }
    Map<ColumnDef, Vector> cells = new HashMap<>(columns);
    cells.keySet().removeIf(ColumnDef::isKey);
    return new Chunk(range, keys, fields, cells);
  }

  Chunk shrunk() {
    return new Chunk(
        range, keys.compact(), keyFields, map((column, values) -> Vectors.shrink(values)));
  }

  private Map<ColumnDef, Vector> map(BiFunction<ColumnDef, Vector, Vector> change) {
    Map<ColumnDef, Vector> changed = new HashMap<>(columns);
    changed.replaceAll(change);
    return changed;
  }

  /** Adds the columns of another with the same rows. */
  Chunk beside(Chunk other) {
    Map<ColumnDef, Vector> both = new HashMap<>(columns);
    both.putAll(other.columns);
    return new Chunk(range, keys, keyFields, both);
  }

  /** Drops the rows of some keys, and takes those of another chunk with the same columns. */
  Chunk patched(List<Bytes> changed, Chunk fresh) {
    boolean[] isDropped = new boolean[size()];
    int dropped = 0;
    for (Bytes key : changed) {
      dropped += drop(key, firstFrom(key), isDropped);
    }
    int[] places = new int[fresh.size()];
    boolean hasSameKeys = true;
    for (int i = 0; i < places.length; i++) {
      Bytes key = fresh.keyAt(i);
      places[i] = firstFrom(key);
      dropped += drop(key, places[i], isDropped);
      hasSameKeys &= places[i] < size() && keyAt(places[i]).equals(key);
    }
    int[] order = new int[size() - dropped + fresh.size()];
    for (int i = 0, old = 0, added = 0; i < order.length; ) {
      if (added < places.length && places[added] <= old) {
        order[i++] = size() + added++;
      } else if (!isDropped[old++]) {
        order[i++] = old - 1;
      }
    }
    boolean isUpdate = hasSameKeys && order.length == size();
    return new Chunk(
        range,
        isUpdate ? keys : Vectors.concat(List.of(keys, fresh.keys)).pick(order).compact(),
        keyFields,
        map(
            (column, values) -> {
              Vector later = requireNonNull(fresh.columns.get(column));
              return isUpdate && agree(values, places, later)
                  ? values
                  : Vectors.shrink(Vectors.concat(List.of(values, later)).pick(order));
            }));
  }

  /** Returns 1 if the row has that key and was not dropped before. */
  private int drop(Bytes key, int row, boolean[] isDropped) {
    if (row == size() || isDropped[row] || !keyAt(row).equals(key)) {
      return 0;
    }
    isDropped[row] = true;
    return 1;
  }

  private static boolean agree(Vector values, int[] places, Vector later) {
    Value one = new Value();
    Value other = new Value();
    for (int i = 0; i < places.length; i++) {
      if (!values.get(places[i], one).equals(later.get(i, other))) {
        return false;
      }
    }
    return true;
  }
}

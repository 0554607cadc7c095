package basalt.sql.region;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.value.Value;
import basalt.sql.vector.Vector;
import basalt.sql.vector.Vectors;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
    int high = key.compareTo(range.start()) <= 0 ? 0 : size();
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
    return asked.end().isEmpty() || !range.endsAfter(asked.end()) ? size() : firstFrom(asked.end());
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
        range,
        Vectors.shrinkSorted(keys),
        keyFields,
        map((column, values) -> Vectors.shrink(values)));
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
    int[] places = new int[fresh.size()];
    BitSet dropped = new BitSet();
    Set<Bytes> gone = new HashSet<>(changed);
    for (int i = 0; i < places.length; i++) {
      Bytes key = fresh.keyAt(i);
      gone.remove(key);
      places[i] = drop(key, dropped);
    }
    boolean hasNoNewKey = dropped.cardinality() == fresh.size();
    gone.forEach(key -> drop(key, dropped));
    boolean isUpdate = hasNoNewKey && dropped.cardinality() == fresh.size();
    int[] order = new int[size() - dropped.cardinality() + fresh.size()];
    for (int i = 0, old = 0, added = 0; i < order.length; ) {
      if (added < places.length && places[added] <= old) {
        order[i++] = size() + added++;
      } else if (!dropped.get(old++)) {
        order[i++] = old - 1;
      }
    }
    return new Chunk(
        range,
        isUpdate
            ? keys
            : Vectors.shrinkSorted(Vectors.concat(List.of(keys, fresh.keys)).pick(order)),
        keyFields,
        map(
            (column, values) -> {
              Vector later = requireNonNull(fresh.columns.get(column));
              return isUpdate && agree(values, places, later)
                  ? values
                  : Vectors.shrink(Vectors.concat(List.of(values, later)).pick(order));
            }));
  }

  /** Marks the row of a key if there is one, and returns the key's place. */
  private int drop(Bytes key, BitSet dropped) {
    int row = firstFrom(key);
    if (row < size() && keyAt(row).equals(key)) {
      dropped.set(row);
    }
    return row;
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

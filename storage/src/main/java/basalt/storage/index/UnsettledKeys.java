package basalt.storage.index;

import basalt.api.Bytes;
import basalt.api.index.EntryKeys;
import java.util.List;

/** The keys of entries of one row that may be out of date, or may be fit to be confirmed. */
public record UnsettledKeys(IndexedRow of, List<Bytes> keys) {
  /** Returns a suspect that was found in an index. */
  public static UnsettledKeys entry(long index, Bytes key) {
    return new UnsettledKeys(new IndexedRow(index, EntryKeys.rowOf(key)), List.of(key));
  }

  /** Returns about how much memory they take. */
  public long sizeBytes() {
    long bytes = 128L + of.row().length();
    for (Bytes key : keys) {
      bytes += 48 + key.length();
    }
    return bytes;
  }
}

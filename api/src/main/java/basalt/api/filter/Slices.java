package basalt.api.filter;

import basalt.api.Bytes;
import basalt.api.CellView;
import java.util.List;

/** Tests on bytes in place. */
final class Slices {
  private Slices() {}

  /** Compares the start of the slice with the prefix: 0 if the slice starts with it. */
  static int compareToPrefix(byte[] bytes, int offset, int length, Bytes prefix) {
    int count = prefix.length();
    return Bytes.compare(bytes, offset, Math.min(length, count), prefix.array(), 0, count);
  }

  static boolean isAscii(byte[] bytes, int offset, int length) {
    int bits = 0;
    for (int i = 0; i < length; i++) {
      bits |= bytes[offset + i];
    }
    return bits >= 0;
  }

  static boolean isColumn(CellView cell, Bytes family, Bytes qualifier) {
    return cell.qualifierLength == qualifier.length()
        && cell.compareQualifier(qualifier) == 0
        && cell.family.equals(family);
  }

  /** Returns how many of the sorted qualifiers are at or before the cell's. */
  static int rankOfQualifier(CellView cell, List<Bytes> sorted) {
    int low = 0;
    int high = sorted.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (cell.compareQualifier(sorted.get(middle)) >= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}

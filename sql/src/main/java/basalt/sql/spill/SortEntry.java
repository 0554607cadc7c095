package basalt.sql.spill;

import basalt.api.Bytes;
import basalt.sql.value.Packer;

/**
 * A key's length, the key and a payload, in a page whose bytes never change. Entries are ordered by
 * key.
 *
 * @param head the key's first bytes, which settle most comparisons without a cache miss
 */
@SuppressWarnings("ArrayRecordComponent")
public record SortEntry(long head, byte[] page, int keyOffset, int keyLength, int end)
    implements Comparable<SortEntry> {
  static SortEntry at(byte[] page, int keyOffset, int keyLength, int end) {
    long head = 0;
    for (int i = 0; i < Long.BYTES; i++) {
      head = (head << Byte.SIZE) | (i < keyLength ? page[keyOffset + i] & 0xFF : 0);
    }
    return new SortEntry(head, page, keyOffset, keyLength, end);
  }

  /** Returns where the key's length is. */
  public int start() {
    return keyOffset - Packer.sizeOfCount(keyLength);
  }

  int size() {
    return end - start();
  }

  @Override
  public int compareTo(SortEntry other) {
    return head != other.head
        ? Long.compareUnsigned(head, other.head)
        : Bytes.compare(page, keyOffset, keyLength, other.page, other.keyOffset, other.keyLength);
  }
}

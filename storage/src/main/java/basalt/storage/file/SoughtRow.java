package basalt.storage.file;

import basalt.api.Bytes;

/** A row's key, in the forms in which each file is asked for it. */
public final class SoughtRow {
  final CellKey start;
  final long hash;

  public SoughtRow(Bytes key) {
    start = CellKey.startOfRow(key);
    hash = BloomFilter.rowHash(key.array(), 0, key.length());
  }
}

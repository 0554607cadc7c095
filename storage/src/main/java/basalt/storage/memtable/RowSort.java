package basalt.storage.memtable;

import basalt.runtime.KeySort;

/** Sorts the addresses of a memtable's rows by their keys. */
final class RowSort extends KeySort {
  private final Arena arena;

  RowSort(Arena arena, long[] rows) {
    super(rows);
    this.arena = arena;
  }

  @Override
  protected byte[] arrayOf(int row) {
    return arena.chunk(row);
  }

  @Override
  protected int offsetOf(int row) {
    return Arena.offset(row) + KeyNode.KEY;
  }

  @Override
  protected int lengthOf(int row) {
    return KeyNode.keyLength(arena.chunk(row), Arena.offset(row));
  }
}

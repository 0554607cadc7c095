package basalt.storage.memtable;

import basalt.api.Bytes;
import basalt.runtime.Randomness;
import basalt.storage.cell.CellCursor;
import basalt.storage.io.Binary;
import basalt.storage.io.Prefetch;

/**
 * The layout of a row or a column in a memtable, and a search for one.
 *
 * <pre>
 * int next | list of its columns or versions | int key length | key
 * </pre>
 */
final class KeyNode implements SkipLists.Probe {
  private static final int LENGTH = Integer.BYTES + SkipLists.LIST_BYTES;
  static final int KEY = LENGTH + Integer.BYTES;

  /** Unknown outside, so that nobody can choose keys whose hashes collide. */
  private static final long SEED = Randomness.SYSTEM.nextLong();

  private byte[] key = Bytes.EMPTY.array();
  private int offset;
  private int length;

  static KeyNode of(Bytes key) {
    return new KeyNode().set(key.array(), 0, key.length());
  }

  /** Sets the key sought. The length may be {@link CellCursor#MARKER_COLUMN}. */
  KeyNode set(byte[] newKey, int newOffset, int newLength) {
    // A memtable's own is old, and storing a reference in it costs the collector's full barrier.
    if (key != newKey) {
      key = newKey;
    }
    offset = newOffset;
    length = newLength;
    return this;
  }

  /** Sets the key sought to a node's own. */
  KeyNode setTo(Arena arena, int node) {
    byte[] chunk = arena.chunk(node);
    return set(chunk, Arena.offset(node) + KEY, keyLength(chunk, Arena.offset(node)));
  }

  int hash() {
    return hash(key, offset, length);
  }

  static int hash(byte[] key, int offset, int length) {
    return (int) Binary.hash(SEED, key, offset, length);
  }

  static int childrenOf(int node) {
    return node + 1;
  }

  /** Loads the start of a node. See {@link Prefetch}. */
  static int prefetch(Arena arena, int node) {
    // With no loop, the loads for more nodes are under way at once.
    byte[] chunk = arena.chunk(node);
    int offset = Arena.offset(node);
    return chunk[offset] + chunk[Math.min(chunk.length - 1, offset + Prefetch.LINE_BYTES)];
  }

  static int prefetchFirstChild(Arena arena, int node) {
    int child = arena.getInt(childrenOf(node));
    return child == 0 ? 0 : prefetch(arena, child);
  }

  static int keyLength(byte[] chunk, int nodeOffset) {
    return Binary.getInt(chunk, nodeOffset + LENGTH);
  }

  static Bytes copyKey(byte[] chunk, int nodeOffset) {
    return Bytes.copyOf(chunk, nodeOffset + KEY, keyLength(chunk, nodeOffset));
  }

  @Override
  public boolean isAfter(byte[] chunk, int nodeOffset) {
    return compareTo(chunk, nodeOffset) > 0;
  }

  int compareTo(Arena arena, int node) {
    return compareTo(arena.chunk(node), Arena.offset(node));
  }

  private int compareTo(byte[] chunk, int nodeOffset) {
    return CellCursor.compareColumns(
        key, offset, length, chunk, nodeOffset + KEY, keyLength(chunk, nodeOffset));
  }

  int nodeBytes() {
    return KEY + Math.max(0, length);
  }

  void writeTo(byte[] chunk, int nodeOffset) {
    Binary.setInt(chunk, nodeOffset + LENGTH, length);
    System.arraycopy(key, offset, chunk, nodeOffset + KEY, Math.max(0, length));
  }
}

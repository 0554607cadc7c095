package basalt.storage.memtable;

import basalt.runtime.Heap;
import basalt.storage.io.Binary;
import basalt.storage.io.Prefetch;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Hands out pieces of large arrays, which the collector need not trace. One writer, many readers.
 *
 * <p>An address is a chunk number and a count of four-byte words into that chunk, so adding 1 to it
 * moves on by one int. 0 is no address.
 */
final class Arena {
  /** The memory that addresses can reach, with room to spare for chunks that are not full. */
  static final long CAPACITY_BYTES = 1L << 30;

  private static final int WORD_BITS = 18;

  private static final int FIRST_CHUNK_BYTES = 512;

  /**
   * With its header, such an array fills one region of a 2 GB G1 heap, and is never copied. In a
   * small heap, arrays that cannot move would leave no gap for a long value, so there they are
   * shorter.
   */
  private static final int MAX_CHUNK_BYTES =
      (Integer.BYTES << WORD_BITS) / (Heap.MAX_BYTES < 1 << 30 ? 4 : 1) - 64;

  private final MemoryBudget budget;
  private volatile byte[][] chunks = new byte[2][];
  private int chunkCount = 1;
  private final AtomicLong allocatedBytes = new AtomicLong();

  Arena(MemoryBudget budget) {
    this.budget = budget;
  }

  /** A run of allocations that lie next to each other, and so share cache lines and pages. */
  final class Lane {
    private int chunk;
    private int chunkBytes;
    private int usedBytes;

    /** Returns the address of zeroed memory. */
    int allocate(int bytes) {
      int size = (bytes + Integer.BYTES - 1) & -Integer.BYTES;
      if (size > MAX_CHUNK_BYTES / 4) {
        return addChunk(size) << WORD_BITS;
      }
      if (size > chunkBytes - usedBytes) {
        chunkBytes =
            Math.min(MAX_CHUNK_BYTES, Math.max(FIRST_CHUNK_BYTES, 2 * Math.max(size, chunkBytes)));
        chunk = addChunk(chunkBytes);
        usedBytes = 0;
      }
      int address = chunk << WORD_BITS | usedBytes / Integer.BYTES;
      usedBytes += size;
      return address;
    }
  }

  Lane newLane() {
    return new Lane();
  }

  /** See {@link Prefetch}. The address may be 0. */
  int prefetch(int address, int bytes) {
    return address == 0 ? 0 : Prefetch.lines(chunk(address), offset(address), bytes);
  }

  private int addChunk(int size) {
    byte[][] grown = chunkCount < chunks.length ? chunks : Arrays.copyOf(chunks, 2 * chunkCount);
    grown[chunkCount] = new byte[size];
    chunks = grown;
    charge(Heap.footprint(size));
    return chunkCount++;
  }

  /** Counts memory that lives and dies with the arena. */
  void charge(long bytes) {
    allocatedBytes.addAndGet(bytes);
    budget.allocate(bytes);
  }

  long allocatedBytes() {
    return allocatedBytes.get();
  }

  byte[] chunk(int address) {
    return chunks[address >>> WORD_BITS];
  }

  static boolean shareChunk(int address, int other) {
    return (address ^ other) >>> WORD_BITS == 0;
  }

  static int offset(int address) {
    return (address & ((1 << WORD_BITS) - 1)) * Integer.BYTES;
  }

  int getInt(int address) {
    return Binary.getInt(chunk(address), offset(address));
  }

  void setInt(int address, int value) {
    Binary.setInt(chunk(address), offset(address), value);
  }

  /**
   * Reads an address, and with it all that was written before it was {@link #publish published}.
   */
  int follow(int link) {
    return follow(chunk(link), link);
  }

  /** The same, for a link that is known to be in this chunk. */
  static int follow(byte[] chunk, int link) {
    int target = Binary.getInt(chunk, offset(link));
    VarHandle.acquireFence();
    return target;
  }

  void publish(int link, int target) {
    VarHandle.releaseFence();
    setInt(link, target);
  }
}

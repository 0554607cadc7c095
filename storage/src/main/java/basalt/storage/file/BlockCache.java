package basalt.storage.file;

import basalt.storage.cell.ReadContext;
import basalt.storage.io.Heap;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * The pages of all store files, within one budget. Admission goes by frequency, so a long scan
 * cannot push out what gets use. Index pages and IN_MEMORY families are favoured: they may take
 * three quarters of the budget, and other blocks share what they leave.
 */
public final class BlockCache {
  private static final int ENTRY_OVERHEAD_BYTES = 128;
  private static final int MISSES_PER_CHANCE = 16;

  /** Where a page is: in which opening of a file, and at what offset. */
  record Key(long file, long offset) {}

  private final long capacityBytes;
  private final Cache<Key, byte[]> favoured;
  private final Cache<Key, byte[]> ordinary;
  private final Policy.Eviction<Key, byte[]> favouredSize;
  private final Policy.Eviction<Key, byte[]> ordinarySize;
  private final AtomicLong lastFile = new AtomicLong();
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();

  public BlockCache(long capacityBytes) {
    this.capacityBytes = capacityBytes;
    favoured = build(capacityBytes - capacityBytes / 4);
    ordinary = build(capacityBytes);
    favouredSize = favoured.policy().eviction().orElseThrow();
    ordinarySize = ordinary.policy().eviction().orElseThrow();
  }

  private static Cache<Key, byte[]> build(long bytes) {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumWeight(bytes)
        .<Key, byte[]>weigher(
            (key, page) -> (int) Heap.footprint(page.length) + ENTRY_OVERHEAD_BYTES)
        .build();
  }

  long newFileId() {
    return lastFile.incrementAndGet();
  }

  byte @Nullable [] get(Key key, boolean isFavoured) {
    return (isFavoured ? favoured : ordinary).getIfPresent(key);
  }

  void put(Key key, byte[] page, boolean isFavoured) {
    (isFavoured ? favoured : ordinary).put(key, page);
    if (isFavoured) {
      rebalance();
    }
  }

  /** Whether a page that nobody has asked for yet could be added without displacing another. */
  boolean hasRoom() {
    return sizeBytes() < capacityBytes - capacityBytes / 8;
  }

  /**
   * A read that has gone through many blocks is a scan, and gets only the room that is free. Once
   * there is none, others get a chance: a block that is often wanted is soon in, and the collector
   * is spared the many that are wanted once.
   */
  boolean admitsFrom(ReadContext read) {
    return hasRoom()
        || (read.blockBytes() < capacityBytes / 64
            && ThreadLocalRandom.current().nextInt(MISSES_PER_CHANCE) == 0);
  }

  void evictFile(long file) {
    favoured.asMap().keySet().removeIf(key -> key.file() == file);
    ordinary.asMap().keySet().removeIf(key -> key.file() == file);
    rebalance();
  }

  /** Counts a read that uses the cache. Those of compactions would only blur the ratio. */
  void count(boolean isHit) {
    (isHit ? hits : misses).increment();
  }

  public long hits() {
    return hits.sum();
  }

  public long misses() {
    return misses.sum();
  }

  public long sizeBytes() {
    return favouredSize.weightedSize().orElseThrow() + ordinarySize.weightedSize().orElseThrow();
  }

  // In steps, because a new maximum makes the cache relearn how much to favour recency.
  private void rebalance() {
    long step = Math.max(1, capacityBytes / 64);
    long left =
        Math.max(0, capacityBytes - (favouredSize.weightedSize().orElseThrow() / step + 1) * step);
    if (left != ordinarySize.getMaximum()) {
      ordinarySize.setMaximum(left);
    }
  }
}

package basalt.storage.file;

import basalt.runtime.Budget;
import basalt.runtime.Heap;
import basalt.runtime.Memory;
import basalt.runtime.NodeRuntime;
import basalt.runtime.Randomness;
import basalt.storage.cell.ReadContext;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;

/**
 * Keeps the pages in all {@link PageSlots} within one budget. A clock's hand goes round them, takes
 * a use from each, and evicts one that has none left. Index pages and IN_MEMORY families are
 * favoured: they give way only beyond three quarters of the budget. What is {@link Derived} of
 * pages may displace them from half of the budget. The budget shrinks while other work needs the
 * memory.
 */
public final class BlockCache {
  private static final int PAGE_OVERHEAD_BYTES = 128;
  private static final int MISSES_PER_CHANCE = 16;

  /** Slots that have pages, in the order in which the hand comes to them. */
  private static final class Ring {
    final Set<PageSlots<?>> members = new LinkedHashSet<>();
    long bytes;
  }

  /** Something that was made of pages, and can be made again. */
  public abstract static class Derived {
    private final long bytes;
    private boolean isUsed = true;

    protected Derived(long bytes) {
      this.bytes = bytes + PAGE_OVERHEAD_BYTES;
    }

    /** Any thread: a lost use does no harm. */
    public final void countUse() {
      isUsed = true;
    }

    /** Called under the cache's lock. */
    protected abstract void onEviction();
  }

  private final long capacityBytes;
  private final Memory memory;
  private final Budget budget;
  private final Randomness random;
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();

  // Guarded by this.
  private final Ring favoured = new Ring();
  private final Ring ordinary = new Ring();
  private final Set<Derived> derived = new LinkedHashSet<>();
  private volatile long derivedBytes;

  public BlockCache(long capacityBytes, NodeRuntime runtime) {
    memory = runtime.memory();
    budget = memory.forCache(capacityBytes, this::trim);
    random = runtime.random();
    this.capacityBytes = capacityBytes;
  }

  /** Returns the page, or the equal one that another thread put there first. */
  synchronized <P> P put(PageSlots<P> slots, int slot, P page, int bytes, boolean isFavoured) {
    P present = slots.get(slot, false);
    long weight = Heap.footprint(bytes) + PAGE_OVERHEAD_BYTES;
    if (present != null || weight > capacityBytes / 8) {
      return present != null ? present : page;
    }
    makeRoom(weight);
    Ring ring = slots.isEmpty() ? isFavoured ? favoured : ordinary : ringOf(slots);
    ring.members.add(slots);
    ring.bytes += weight;
    slots.fill(slot, page, (int) weight);
    count();
    return page;
  }

  private void trim() {
    if (sizeBytes() > limitBytes()) {
      synchronized (this) {
        makeRoom(0);
        count();
      }
    }
  }

  private void makeRoom(long bytes) {
    long limit = limitBytes();
    while (favoured.bytes + ordinary.bytes + derivedBytes + bytes > limit) {
      if (derivedBytes > limit / 2 || favoured.bytes + ordinary.bytes == 0) {
        advanceHandOfDerived();
      } else {
        advanceHand(
            favoured.bytes > limit - limit / 4 || ordinary.bytes == 0 ? favoured : ordinary);
      }
    }
  }

  /**
   * Once those have their half, a table that is too large would only displace its own first rows.
   */
  public boolean admitsDerived() {
    return derivedBytes < limitBytes() / 2 || hasRoom() || random.nextInt(MISSES_PER_CHANCE) == 0;
  }

  public synchronized void add(Derived item) {
    if (item.bytes > capacityBytes / 8) {
      item.onEviction();
      return;
    }
    makeRoom(item.bytes);
    derived.add(item);
    derivedBytes += item.bytes;
    count();
  }

  public synchronized void remove(Derived item) {
    evictDerived(item);
    count();
  }

  private void advanceHandOfDerived() {
    Derived item = derived.iterator().next();
    if (item.isUsed) {
      item.isUsed = false;
      derived.remove(item);
      derived.add(item);
    } else {
      evictDerived(item);
    }
  }

  private synchronized void evictDerived(Derived item) {
    if (derived.remove(item)) {
      derivedBytes -= item.bytes;
      item.onEviction();
    }
  }

  /** It keeps an eighth whatever else is needed, or reads would lose even their indexes. */
  private long limitBytes() {
    return Math.max(capacityBytes / 8, Math.min(capacityBytes, sizeBytes() + memory.spareBytes()));
  }

  private void count() {
    budget.add(favoured.bytes + ordinary.bytes + derivedBytes - sizeBytes());
  }

  private void advanceHand(Ring ring) {
    PageSlots<?> slots = ring.members.iterator().next();
    int victim = slots.nextVictim();
    if (victim >= 0) {
      evict(slots, victim);
    } else {
      ring.members.remove(slots);
      ring.members.add(slots);
    }
  }

  /** Evicts the pages, and those that they point at. */
  synchronized void evictAll(PageSlots<?> slots) {
    for (int slot = 0; slot < slots.length(); slot++) {
      evict(slots, slot);
    }
    count();
  }

  private void evict(PageSlots<?> slots, int slot) {
    Object page = slots.get(slot, false);
    if (page == null) {
      return;
    }
    Ring ring = ringOf(slots);
    ring.bytes -= slots.empty(slot);
    if (slots.isEmpty()) {
      ring.members.remove(slots);
    }
    if (page instanceof BlockRun partition) {
      evictAll(partition.pages());
    }
  }

  private Ring ringOf(PageSlots<?> slots) {
    return favoured.members.contains(slots) ? favoured : ordinary;
  }

  /** Whether a page that nobody has asked for yet could be added without displacing another. */
  boolean hasRoom() {
    long limit = limitBytes();
    return sizeBytes() < limit - limit / 8;
  }

  /**
   * A read that has gone through many blocks is a scan, and gets only the room that is free. Once
   * there is none, others get a chance: a block that is often wanted is soon in, and the collector
   * is spared the many that are wanted once.
   */
  boolean admitsFrom(ReadContext read) {
    return hasRoom()
        || (read.blockBytes() < capacityBytes / 64 && random.nextInt(MISSES_PER_CHANCE) == 0);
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
    return budget.usedBytes();
  }
}

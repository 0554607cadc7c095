package basalt.storage.file;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.runtime.NodeRuntime;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BlockCacheTest {
  private static final int CAPACITY_BYTES = 100_000;
  private static final byte[] PAGE = new byte[872];

  private final BlockCache cache = new BlockCache(CAPACITY_BYTES, NodeRuntime.system());

  @Test
  void itsSizeIsThatOfItsPagesAndWithinItsBudget() {
    Random random = new Random(1);
    List<PageSlots<byte[]>> all = Stream.generate(PageSlots<byte[]>::new).limit(20).toList();
    for (int step = 0; step < 5000; step++) {
      PageSlots<byte[]> slots = all.get(random.nextInt(all.size()));
      if (random.nextInt(100) == 0) {
        cache.evictAll(slots);
      } else if (slots.get(random.nextInt(50), true) == null) {
        cache.put(slots, random.nextInt(50), PAGE, PAGE.length, random.nextInt(4) == 0);
      }
      assertThat(cache.sizeBytes())
          .isEqualTo(1000 * all.stream().mapToLong(BlockCacheTest::residents).sum())
          .isLessThanOrEqualTo(CAPACITY_BYTES);
    }
  }

  @Test
  void pagesInUseAndFavouredOnesOutlastThoseWantedOnce() {
    PageSlots<byte[]> hot = new PageSlots<>();
    PageSlots<byte[]> favoured = new PageSlots<>();
    PageSlots<byte[]> cold = new PageSlots<>();
    for (int slot = 0; slot < 20; slot++) {
      cache.put(hot, slot, PAGE, PAGE.length, false);
      cache.put(favoured, slot, PAGE, PAGE.length, true);
    }
    for (int slot = 0; slot < 2000; slot++) {
      assertThat(hot.get(slot % 20, true)).isNotNull();
      cache.put(cold, slot, PAGE, PAGE.length, false);
    }
    assertThat(residents(favoured)).isEqualTo(20);
  }

  private static long residents(PageSlots<byte[]> slots) {
    return IntStream.range(0, slots.length())
        .filter(slot -> slots.get(slot, false) != null)
        .count();
  }
}

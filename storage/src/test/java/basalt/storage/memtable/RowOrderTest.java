package basalt.storage.memtable;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.runtime.Clock;
import basalt.runtime.Heap;
import basalt.runtime.Memory;
import basalt.storage.cell.ReadContext;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowOrderTest {
  private final Arena arena =
      new Arena(new MemoryBudget(new Memory(Heap.MAX_BYTES, Clock.SYSTEM), 1 << 26));
  private final Arena.Lane lane = arena.newLane();
  private final RowOrder order = new RowOrder(arena, lane);
  private final SkipLists lists = new SkipLists(arena);
  private final NavigableSet<Bytes> model = new TreeSet<>();

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void rowsLinkedInRoundsOfAnySizeAreInOrderOnEveryLevel(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    for (int round = 0; round < 30; round++) {
      int low = random.nextInt(1 << 20);
      int span = 1 << random.nextInt(21);
      for (int rows = 1 << random.nextInt(12); rows > 0; rows--) {
        add(Bytes.of(low + random.nextLong(span)));
      }
      int list = order.list(new ReadContext(true, false));

      List<Bytes> linked = new ArrayList<>();
      for (int node = lists.next(list); node != 0; node = lists.next(node)) {
        linked.add(keyOf(node));
      }
      assertThat(linked).isEqualTo(List.copyOf(model));
      for (int search = 0; search < 200; search++) {
        Bytes sought = Bytes.of(random.nextLong(1 << 21));
        int node = lists.lastBefore(list, KeyNode.of(sought));
        assertThat(node == list ? null : keyOf(node)).isEqualTo(model.lower(sought));
      }
    }
  }

  private void add(Bytes row) {
    if (model.add(row)) {
      KeyNode key = KeyNode.of(row);
      int node = SkipLists.allocate(RowOrder.heightOf(key.hash()), key.nodeBytes(), lane);
      key.writeTo(arena.chunk(node), Arena.offset(node));
      order.add(node);
    }
  }

  private Bytes keyOf(int node) {
    return KeyNode.copyKey(arena.chunk(node), Arena.offset(node));
  }
}

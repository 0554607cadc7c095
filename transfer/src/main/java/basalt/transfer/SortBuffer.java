package basalt.transfer;

import basalt.api.Bytes;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;

/**
 * Records in one array, so that neither holding nor sorting them makes work for the garbage
 * collector.
 */
final class SortBuffer {
  private static final int INDEX_BITS = 24;
  private static final int HEAD_BYTES = (Long.SIZE - INDEX_BITS) / Byte.SIZE;

  /** What a record costs besides its bytes. It also keeps the count within {@link #INDEX_BITS}. */
  private static final int OVERHEAD_BYTES = 16;

  private final Encoder records = new Encoder();
  private int[] starts = new int[1024];
  private int count;

  void add(Encoder record) {
    if (count + 1 == starts.length) {
      starts = Arrays.copyOf(starts, 2 * starts.length);
    }
    records.putRaw(record.array(), 0, record.size());
    starts[++count] = records.size();
  }

  long sizeBytes() {
    return records.size() + (long) count * OVERHEAD_BYTES;
  }

  void clear() {
    records.truncate(0);
    count = 0;
  }

  Sorter.Cursor sorted() {
    PrimitiveIterator.OfInt order = Arrays.stream(order()).iterator();
    return () -> {
      if (!order.hasNext()) {
        return null;
      }
      int index = order.nextInt();
      return new Sorter.Item(Arrays.copyOfRange(records.array(), starts[index], starts[index + 1]));
    };
  }

  /** Sorts numbers made of a key's first telling bytes and its index, then settles the ties. */
  private int[] order() {
    int shared = sharedPrefixBytes();
    long[] heads = new long[count];
    for (int index = 0; index < count; index++) {
      Decoder key = keyOf(index);
      key.skip(shared);
      long head = 0;
      for (int i = 0; i < HEAD_BYTES; i++) {
        head = head << Byte.SIZE | (key.hasMore() ? key.getByte() : 0);
      }
      heads[index] = (head << INDEX_BITS | index) ^ Long.MIN_VALUE;
    }
    Arrays.sort(heads);
    int[] order =
        Arrays.stream(heads).mapToInt(head -> (int) head & ((1 << INDEX_BITS) - 1)).toArray();
    for (int from = 0, to = 0; from < count; from = to) {
      while (to < count && heads[to] >> INDEX_BITS == heads[from] >> INDEX_BITS) {
        to++;
      }
      if (to - from > 1) {
        List<Map.Entry<Bytes, Integer>> tied = new ArrayList<>(to - from);
        for (int i = from; i < to; i++) {
          tied.add(
              Map.entry(
                  new Decoder(records.array(), starts[order[i]], records.size()).getBytes(),
                  order[i]));
        }
        tied.sort(Map.Entry.comparingByKey());
        for (int i = from; i < to; i++) {
          order[i] = tied.get(i - from).getValue();
        }
      }
    }
    return order;
  }

  private int sharedPrefixBytes() {
    int shared = Integer.MAX_VALUE;
    for (int index = 0; index < count; index++) {
      Decoder first = keyOf(0);
      Decoder key = keyOf(index);
      int length = 0;
      while (length < shared
          && first.hasMore()
          && key.hasMore()
          && first.getByte() == key.getByte()) {
        length++;
      }
      shared = length;
    }
    return shared;
  }

  private Decoder keyOf(int index) {
    Decoder record = new Decoder(records.array(), starts[index], starts[index + 1]);
    int length = record.getSize();
    return new Decoder(records.array(), record.position(), record.position() + length);
  }
}

package basalt.sql.spill;

import basalt.api.Bytes;
import basalt.sql.value.KeyIndex;
import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Payloads to be found by key: through a hash table, or if that outgrows memory, in a sorted list
 * on the disk. They are all added, then sealed, then looked up.
 */
public final class KeyedRecords implements AutoCloseable {
  /** A long key has a page to itself, so keeping it whole would keep them all. */
  private static final int PAGE_KEY_BYTES = 1024;

  private final Workspace workspace;
  private final Workspace.Claim claim;
  private final Unpacker reader = new Unpacker();
  private final Packer record = new Packer();

  /** Each is the key's length, the key and the payload. */
  private Records records;

  private KeyIndex keys = new KeyIndex();
  private int[] firstOfKey = new int[8];
  private int[] lastOfKey = new int[8];
  private int[] following = new int[8];
  private @Nullable RecordSorter sorter;
  private boolean isSortedByChoice;
  private final List<Bytes> pageKeys = new ArrayList<>();

  public KeyedRecords(Workspace workspace) {
    this.workspace = workspace;
    this.claim = workspace.claim();
    this.records = new Records(workspace);
  }

  /** Returns one that is sorted even in memory, so that ranges can be found. */
  public static KeyedRecords sorted(Workspace workspace) {
    KeyedRecords sorted = new KeyedRecords(workspace);
    sorted.sorter = new RecordSorter(workspace);
    sorted.isSortedByChoice = true;
    return sorted;
  }

  public void add(Packer key, Packer payload) {
    record.clear();
    if (sorter != null) {
      sorter.add(
          record.raw(key.array(), 0, key.size()).raw(payload.array(), 0, payload.size()),
          key.size());
      return;
    }
    int position = records.size();
    records.add(
        record
            .count(key.size())
            .raw(key.array(), 0, key.size())
            .raw(payload.array(), 0, payload.size()));
    int known = keys.size();
    int number = keys.add(key);
    if (position == following.length) {
      following = Arrays.copyOf(following, 2 * position);
    }
    if (number == firstOfKey.length) {
      firstOfKey = Arrays.copyOf(firstOfKey, 2 * number);
      lastOfKey = Arrays.copyOf(lastOfKey, 2 * number);
    }
    if (number == known) {
      firstOfKey[number] = position;
    } else {
      following[lastOfKey[number]] = position;
    }
    lastOfKey[number] = position;
    following[position] = -1;
    long bytes = keys.memoryBytes() + Integer.BYTES * (2L * firstOfKey.length + following.length);
    if (!claim.holds(bytes) || records.hasSpilled()) {
      spill();
    }
  }

  private void spill() {
    keys = new KeyIndex();
    firstOfKey = new int[0];
    lastOfKey = firstOfKey;
    following = firstOfKey;
    claim.release();
    sorter = new RecordSorter(workspace);
    for (int i = 0; i < records.size(); i++) {
      int keyLength = records.get(i, reader).count();
      sorter.add(
          record.clear().raw(reader.array(), reader.position(), reader.remaining()), keyLength);
    }
    records.close();
  }

  public void seal() {
    if (sorter == null) {
      return;
    }
    records = isSortedByChoice ? new Records(workspace) : Records.onDisk(workspace);
    for (RecordSorter.Sorted sorted = sorter.sorted(); sorted.next(); ) {
      int pages = records.pageCount();
      records.add(sorted.copyTo(record.clear()));
      if (records.pageCount() > pages) {
        int length = reader.pointAt(record.array(), 0, record.size()).count();
        pageKeys.add(
            Bytes.copyOf(record.array(), reader.position(), Math.min(length, PAGE_KEY_BYTES)));
      }
    }
    records.seal();
    sorter.close();
  }

  /** Whether lookups are faster in key order. */
  public boolean hasSpilled() {
    return records.hasSpilled();
  }

  public int size() {
    return records.size();
  }

  /** Returns the position of the first payload with the key, or -1. */
  public int find(Packer key) {
    if (sorter == null) {
      int number = keys.find(key);
      return number < 0 ? -1 : firstOfKey[number];
    }
    int position = firstFrom(key);
    return position < size() && compare(position, key) == 0 ? position : -1;
  }

  /** In a sorted list, returns the position of the first payload whose key is not below this. */
  public int firstFrom(Packer key) {
    int page = firstWhere(0, pageKeys.size(), i -> compareLastOf(i, key) >= 0);
    return firstWhere(
        records.firstOfPage(page), records.firstOfPage(page + 1), i -> compare(i, key) >= 0);
  }

  public boolean isBelow(int position, Packer key) {
    return position < size() && compare(position, key) < 0;
  }

  /** Returns the position of the next payload with the key, or -1. */
  public int findAfter(int position, Packer key) {
    if (sorter == null) {
      return following[position];
    }
    return position + 1 < size() && compare(position + 1, key) == 0 ? position + 1 : -1;
  }

  public Unpacker payload(int position) {
    reader.skip(records.get(position, reader).count());
    return reader;
  }

  private int compareLastOf(int page, Packer key) {
    Bytes start = pageKeys.get(page);
    int order =
        Bytes.compare(
            start.array(), 0, start.length(), key.array(), 0, Math.min(key.size(), PAGE_KEY_BYTES));
    return order != 0 || start.length() < PAGE_KEY_BYTES
        ? order
        : compare(records.firstOfPage(page + 1) - 1, key);
  }

  private int compare(int position, Packer key) {
    int length = records.get(position, reader).count();
    return Bytes.compare(reader.array(), reader.position(), length, key.array(), 0, key.size());
  }

  private static int firstWhere(int start, int end, IntPredicate isReached) {
    int low = start;
    int high = end;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (isReached.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  @Override
  public void close() {
    records.close();
    claim.release();
  }
}

package basalt.transfer;

import basalt.api.Bytes;
import basalt.storage.io.Decoder;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Sorts records by key in bounded memory, through temporary files. Equal keys keep the order they
 * were added in. A record is a varint-sized key, then anything.
 */
final class Sorter implements Closeable {
  private static final int RECORD_OVERHEAD_BYTES = 48;
  private static final int MAX_RUNS = 200;
  private static final int BUFFER_BYTES = 64 << 10;

  /** A record, and eight bytes of its key that settle most comparisons without a look at it. */
  static final class Item {
    final byte[] bytes;
    private final int keyOffset;
    private final int keyLength;
    private long head;

    Item(byte[] bytes) {
      Decoder in = new Decoder(bytes);
      this.bytes = bytes;
      this.keyLength = in.getSize();
      this.keyOffset = in.position();
    }

    Bytes key() {
      return Bytes.copyOf(bytes, keyOffset, keyLength);
    }

    int compareKey(Item other) {
      return Bytes.compare(
          bytes, keyOffset, keyLength, other.bytes, other.keyOffset, other.keyLength);
    }
  }

  /** Records in order. */
  interface Cursor {
    @Nullable Item next() throws IOException;
  }

  private record Head(Item item, Cursor cursor, int rank) {}

  private final long memoryBytes;
  private final List<Item> items = new ArrayList<>();
  private final List<FileChannel> runs = new ArrayList<>();
  private long heldBytes;
  private long totalBytes;

  Sorter(long memoryBytes) {
    this.memoryBytes = memoryBytes;
  }

  void add(byte[] record) throws IOException {
    items.add(new Item(record));
    heldBytes += record.length + RECORD_OVERHEAD_BYTES;
    totalBytes += record.length;
    if (heldBytes >= memoryBytes) {
      boolean mergesAll = runs.size() == MAX_RUNS;
      FileChannel run = spill(mergesAll ? sorted() : sortedInMemory());
      if (mergesAll) {
        close();
      }
      runs.add(run);
      items.clear();
      heldBytes = 0;
    }
  }

  long totalBytes() {
    return totalBytes;
  }

  /** Starts a pass over all records. It ends any earlier pass. */
  Cursor sorted() throws IOException {
    if (runs.isEmpty()) {
      return sortedInMemory();
    }
    PriorityQueue<Head> heads =
        new PriorityQueue<>(
            Comparator.comparing(Head::item, Item::compareKey).thenComparingInt(Head::rank));
    for (int i = 0; i <= runs.size(); i++) {
      advance(i < runs.size() ? read(runs.get(i)) : sortedInMemory(), i, heads);
    }
    return () -> {
      Head head = heads.poll();
      if (head == null) {
        return null;
      }
      advance(head.cursor(), head.rank(), heads);
      return head.item();
    };
  }

  private static void advance(Cursor cursor, int rank, Queue<Head> heads) throws IOException {
    Item item = cursor.next();
    if (item != null) {
      heads.add(new Head(item, cursor, rank));
    }
  }

  private Cursor sortedInMemory() {
    int shared = sharedPrefixBytes();
    for (Item item : items) {
      item.head = 0;
      for (int i = shared; i < shared + Long.BYTES; i++) {
        item.head =
            item.head << Byte.SIZE
                | (i < item.keyLength ? Byte.toUnsignedLong(item.bytes[item.keyOffset + i]) : 0);
      }
    }
    items.sort(
        (left, right) ->
            left.head != right.head
                ? Long.compareUnsigned(left.head, right.head)
                : left.compareKey(right));
    Iterator<Item> each = items.iterator();
    return () -> each.hasNext() ? each.next() : null;
  }

  private int sharedPrefixBytes() {
    int shared = Integer.MAX_VALUE;
    for (Item item : items) {
      Item first = items.get(0);
      int length = Math.min(shared, item.keyLength);
      int mismatch =
          Arrays.mismatch(
              first.bytes,
              first.keyOffset,
              first.keyOffset + length,
              item.bytes,
              item.keyOffset,
              item.keyOffset + length);
      shared = mismatch < 0 ? length : mismatch;
    }
    return shared;
  }

  /** The file has no name once it is open, so not even a killed process leaves it behind. */
  private static FileChannel spill(Cursor records) throws IOException {
    FileChannel run =
        FileChannel.open(
            Files.createTempFile("basalt-sort", null),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(run), BUFFER_BYTES));
    for (Item item = records.next(); item != null; item = records.next()) {
      out.writeInt(item.bytes.length);
      out.write(item.bytes);
    }
    out.writeInt(0);
    out.flush();
    return run;
  }

  private static Cursor read(FileChannel run) throws IOException {
    DataInputStream in =
        new DataInputStream(
            new BufferedInputStream(Channels.newInputStream(run.position(0)), BUFFER_BYTES));
    return () -> {
      byte[] record = new byte[in.readInt()];
      in.readFully(record);
      return record.length == 0 ? null : new Item(record);
    };
  }

  @Override
  public void close() throws IOException {
    for (FileChannel run : runs) {
      run.close();
    }
    runs.clear();
  }
}

package basalt.transfer;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.runtime.NodeRuntime;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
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
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Sorts records by key in bounded memory, through temporary files. Equal keys keep the order they
 * were added in. A record is a varint-sized key, then anything.
 */
final class Sorter implements Closeable {
  private static final int MERGED_RUNS = 128;
  private static final int BUFFER_BYTES = 64 << 10;

  /** One record. */
  static final class Item {
    final byte[] bytes;
    private final int keyOffset;
    private final int keyLength;

    Item(byte[] bytes) {
      Decoder in = new Decoder(bytes);
      this.bytes = bytes;
      this.keyLength = in.getSize();
      this.keyOffset = in.position();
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

  /** A sorted file, and how many times its records have been merged. */
  private record Run(FileChannel file, int level) {}

  private final long bufferBytes;

  /** Oldest first. While a spill is under way, these and the spare are its own. */
  private final List<Run> runs = new ArrayList<>();

  private SortBuffer spare = new SortBuffer();
  private SortBuffer filling = new SortBuffer();
  private CompletableFuture<?> spilling = CompletableFuture.completedFuture(true);
  private long totalBytes;

  /** It holds two buffers of up to 128 MB: one fills while another thread writes the other out. */
  Sorter(long bufferBytes) {
    this.bufferBytes = bufferBytes;
  }

  /** Returns one with buffers that suit the heap. */
  static Sorter forImport() {
    return new Sorter(Math.min(32L << 20, Runtime.getRuntime().maxMemory() / 16));
  }

  void add(Encoder record) {
    totalBytes += record.size();
    if (filling.sizeBytes() + record.size() > bufferBytes) {
      BasaltException.await(spilling);
      SortBuffer full = filling;
      filling = spare;
      spare = full;
      spilling =
          CompletableFuture.runAsync(
              () -> spill(full), task -> NodeRuntime.system().scheduler().start("sort", task));
    }
    filling.add(record);
  }

  private void spill(SortBuffer full) {
    try {
      runs.add(new Run(write(full.sorted()), 0));
      full.clear();
      while (runs.size() >= MERGED_RUNS
          && runs.get(runs.size() - MERGED_RUNS).level() == runs.get(runs.size() - 1).level()) {
        List<Run> alike = runs.subList(runs.size() - MERGED_RUNS, runs.size());
        Run merged = new Run(write(merge(alike, () -> null)), alike.get(0).level() + 1);
        close(alike);
        runs.add(merged);
      }
    } catch (IOException e) {
      throw new BasaltException(
          ErrorCode.UNAVAILABLE,
          "Cannot sort in " + System.getProperty("java.io.tmpdir") + ": " + e.getMessage(),
          e);
    }
  }

  long totalBytes() {
    return totalBytes;
  }

  /** Starts a pass over all records. It ends any earlier pass. */
  Cursor sorted() throws IOException {
    BasaltException.await(spilling);
    return merge(runs, filling.sorted());
  }

  private static Cursor merge(List<Run> runs, Cursor newest) throws IOException {
    PriorityQueue<Head> heads =
        new PriorityQueue<>(
            Comparator.comparing(Head::item, Item::compareKey).thenComparingInt(Head::rank));
    for (int i = 0; i <= runs.size(); i++) {
      advance(i < runs.size() ? read(runs.get(i).file()) : newest, i, heads);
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

  /** The file has no name once it is open, so not even a killed process leaves it behind. */
  private static FileChannel write(Cursor records) throws IOException {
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
    spilling.handle((done, reportedEarlier) -> true).join();
    close(runs);
  }

  private static void close(List<Run> runs) throws IOException {
    for (Run run : runs) {
      run.file().close();
    }
    runs.clear();
  }
}

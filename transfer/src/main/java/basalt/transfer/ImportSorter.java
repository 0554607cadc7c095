package basalt.transfer;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.runtime.Heap;
import basalt.sql.spill.ExternalSort;
import basalt.sql.spill.SortBuffer;
import basalt.sql.spill.SortEntry;
import basalt.sql.value.SqlFailure;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Feeds an import's records to an {@link ExternalSort}. One buffer fills while another thread
 * writes the last one out. A record is a varint-sized key, then anything.
 */
final class ImportSorter implements AutoCloseable {
  /** Records in order, and then null. */
  interface Cursor {
    @Nullable SortEntry next();
  }

  private final long bufferBytes;

  /** While a spill is under way, this is its own. */
  private final ExternalSort runs = new ExternalSort();

  private SortBuffer filling = new SortBuffer();
  private CompletableFuture<?> spilling = CompletableFuture.completedFuture(true);
  private long totalBytes;

  /** Takes buffers that suit the heap. */
  ImportSorter() {
    this(Math.min(32L << 20, Heap.MAX_BYTES / 16));
  }

  ImportSorter(long bufferBytes) {
    this.bufferBytes = bufferBytes;
  }

  void add(Encoder record) {
    totalBytes += record.size();
    if (filling.memoryBytes() + record.size() > bufferBytes) {
      BasaltException.await(spilling);
      SortBuffer full = filling;
      filling = new SortBuffer();
      spilling = CompletableFuture.supplyAsync(() -> onDisk(() -> spill(full)));
    }
    Decoder in = new Decoder(record.array());
    int keyLength = in.getSize();
    filling.add(record.array(), in.position(), keyLength, record.size());
  }

  private static <T> T onDisk(Supplier<T> step) {
    try {
      return step.get();
    } catch (SqlFailure e) {
      throw new BasaltException(
          ErrorCode.UNAVAILABLE,
          "Cannot sort in " + System.getProperty("java.io.tmpdir") + ": " + e.getMessage(),
          e);
    }
  }

  private boolean spill(SortBuffer full) {
    runs.spill(full);
    return true;
  }

  long totalBytes() {
    return totalBytes;
  }

  /** Starts a pass over all records. Equal keys keep the order they were added in. */
  Cursor sorted() {
    BasaltException.await(spilling);
    Iterator<SortEntry> records = onDisk(() -> runs.mergedWith(filling.sorted(Long.MAX_VALUE)));
    Supplier<SortEntry> next = records::next;
    return () -> records.hasNext() ? onDisk(next) : null;
  }

  @Override
  public void close() {
    spilling.handle((done, reportedEarlier) -> true).join();
    runs.close();
  }
}

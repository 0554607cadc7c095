package basalt.client.index;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one read has returned, as a hash table of 127 bits of each key's SHA-256. Past 1 MB
 * the table is a mapped temporary file, so the heap that it takes is bounded. Safe for many
 * threads.
 */
final class SeenRows implements AutoCloseable {
  private static final int SLOT_BYTES = 2 * Long.BYTES;
  private static final int FIRST_SLOTS = 16;

  /** One mapping cannot pass 2 GB. */
  private static final int SEGMENT_SLOTS = 1 << 24;

  private static final int MAX_HEAP_SLOTS = 1 << 16;

  private final MessageDigest sha256;
  private Slots slots = Slots.onHeap(FIRST_SLOTS);
  private long size;

  SeenRows() {
    try {
      sha256 = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java has SHA-256.", e);
    }
  }

  /** Returns false if the row was there already. */
  synchronized boolean add(Bytes row) {
    if (size >= slots.count / 4 * 3) {
      grow();
    }
    ByteBuffer hash = ByteBuffer.wrap(sha256.digest(row.array()));
    boolean isNew = slots.add(hash.getLong() | 1, hash.getLong());
    size += isNew ? 1 : 0;
    return isNew;
  }

  private void grow() {
    long count = 2 * slots.count;
    Slots larger = count <= MAX_HEAP_SLOTS ? Slots.onHeap((int) count) : Slots.inFile(count);
    for (LongBuffer segment : slots.segments) {
      for (int at = 0; at < segment.capacity(); at += 2) {
        if (segment.get(at) != 0) {
          larger.add(segment.get(at), segment.get(at + 1));
        }
      }
    }
    replace(larger);
  }

  private void replace(Slots others) {
    FileChannel file = slots.file;
    slots = others;
    if (file != null) {
      // Otherwise its room would stay taken until the garbage collector unmaps it.
      try (file) {
        file.truncate(0);
      } catch (IOException e) {
        // Windows refuses while it is mapped, and frees it later.
      }
    }
  }

  @Override
  public synchronized void close() {
    if (slots.file != null) {
      replace(Slots.onHeap(FIRST_SLOTS));
      size = 0;
    }
  }

  /** A power of two of pairs of longs. A pair whose first is 0 is free. */
  private record Slots(long count, List<LongBuffer> segments, @Nullable FileChannel file) {
    static Slots onHeap(int count) {
      return new Slots(count, List.of(LongBuffer.allocate(2 * count)), null);
    }

    static Slots inFile(long count) {
      try {
        FileChannel file =
            FileChannel.open(
                Files.createTempFile("basalt-", ".rows"), READ, WRITE, DELETE_ON_CLOSE);
        try {
          return new Slots(count, map(file, count * SLOT_BYTES), file);
        } catch (IOException e) {
          file.close();
          throw e;
        }
      } catch (IOException e) {
        throw ErrorCode.UNAVAILABLE.exception(
            "A long read through an index needs room in %s: %s",
            System.getProperty("java.io.tmpdir"), e);
      }
    }

    private static List<LongBuffer> map(FileChannel file, long bytes) throws IOException {
      // A full disk is an exception here, but a fault in a mapping of unwritten blocks.
      ByteBuffer zeros = ByteBuffer.allocate(64 << 10);
      for (long done = 0; done < bytes; ) {
        done += file.write(zeros.clear());
      }
      long segmentBytes = Math.min(bytes, (long) SEGMENT_SLOTS * SLOT_BYTES);
      List<LongBuffer> segments = new ArrayList<>();
      for (long at = 0; at < bytes; at += segmentBytes) {
        segments.add(file.map(FileChannel.MapMode.READ_WRITE, at, segmentBytes).asLongBuffer());
      }
      return segments;
    }

    boolean add(long first, long second) {
      for (long slot = second & (count - 1); ; slot = (slot + 1) & (count - 1)) {
        LongBuffer segment = segments.get((int) (slot / SEGMENT_SLOTS));
        int at = 2 * (int) (slot % SEGMENT_SLOTS);
        if (segment.get(at) == 0) {
          segment.put(at, first).put(at + 1, second);
          return true;
        }
        if (segment.get(at) == first && segment.get(at + 1) == second) {
          return false;
        }
      }
    }
  }
}

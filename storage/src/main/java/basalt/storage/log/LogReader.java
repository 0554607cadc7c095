package basalt.storage.log;

import static java.util.Objects.requireNonNull;

import basalt.storage.io.Decoder;
import basalt.storage.io.Disk;
import basalt.storage.io.ReadAhead;
import java.io.IOException;
import java.util.NavigableSet;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a log that nobody writes, and tells a torn tail from damage. */
public final class LogReader {
  private static final Logger LOG = LoggerFactory.getLogger(LogReader.class);
  private static final int SEARCH_BYTES = 1 << 20;

  /** Receives the records in the order they were written. */
  @FunctionalInterface
  public interface Listener {
    void onRecord(Decoder record);
  }

  private final Disk disk;
  private final String folder;

  private LogReader(Disk disk, String folder) {
    this.disk = disk;
    this.folder = folder;
  }

  /** Reads the log in a folder that {@link Disk#fence} returned. Every reader finds the same. */
  public static void replay(Disk disk, String folder, Listener listener) throws IOException {
    replay(disk, folder, listener, share -> {});
  }

  /** The same, and after each segment tells what share of them is done. */
  public static void replay(Disk disk, String folder, Listener listener, DoubleConsumer progress)
      throws IOException {
    new LogReader(disk, folder).replay(listener, progress);
  }

  public static boolean isSegment(byte[] start) {
    return SegmentHeader.FORMAT.matches(start);
  }

  /** Reads one segment as far as it goes. */
  public static void readSegment(Disk disk, String path, Listener listener) throws IOException {
    read(disk, path, -1, listener);
  }

  private void replay(Listener listener, DoubleConsumer progress) throws IOException {
    NavigableSet<Long> present = Segments.list(disk, folder);
    if (present.isEmpty()) {
      return;
    }
    if (disk.canOverwrite()) {
      // A killed process leaves bytes that can be read now, yet would not survive a power cut.
      try (Disk.Writer last = disk.overwrite(Segments.path(folder, present.last()))) {
        last.sync();
      }
      disk.syncFolder(folder);
    }
    headerOf(present.first()); // The loop checks the others.
    // From the oldest on, so that the wait for the last segment's fence overlaps the reading.
    for (long segment : present.headSet(present.last())) {
      // Each header names the segment before it. One that no header names never held a batch.
      SegmentHeader next = headerOf(requireNonNull(present.higher(segment)));
      if (next.previous() > segment) {
        throw SegmentHeader.FORMAT.damaged(
            disk.describe(Segments.path(folder, next.previous())), 0, "it is missing");
      }
      if (next.previous() == segment) {
        read(disk, Segments.path(folder, segment), next.previousBytes(), listener);
      }
      progress.accept((double) present.headSet(segment, true).size() / present.size());
    }
    read(disk, Segments.path(folder, present.last()), -1, listener);
  }

  private SegmentHeader headerOf(long segment) throws IOException {
    String path = Segments.path(folder, segment);
    try (Disk.Reader file = disk.open(path)) {
      SegmentHeader header = SegmentHeader.read(file, disk.describe(path));
      if (header.number() != segment || header.previous() >= segment) {
        throw SegmentHeader.FORMAT.damaged(
            disk.describe(path), 0, "it calls itself segment " + header.number());
      }
      return header;
    }
  }

  /** Replays a segment up to its known length, or if that is -1 as far as it goes. */
  private static void read(Disk disk, String path, long knownBytes, Listener listener)
      throws IOException {
    String name = disk.describe(path);
    try (Disk.Reader file = ReadAhead.open(disk, path)) {
      long salt = SegmentHeader.read(file, name).salt();
      long offset = SegmentHeader.BYTES;
      boolean sealed = true;
      while (offset != knownBytes) {
        byte[] records = readBatch(file, offset, salt);
        if (records == null) {
          if (knownBytes >= 0 || hasBatchAfter(file, offset, salt)) {
            throw SegmentHeader.FORMAT.damaged(name, offset, "a synced batch fails its checksum");
          }
          if (!sealed || hasBatchAt(file, offset, salt)) {
            LOG.warn(
                "{} was not sealed. Dropped any torn write at offset {}, which was never"
                    + " acknowledged as synced.",
                name,
                offset);
          }
          break;
        }
        try {
          deliver(records, listener);
        } catch (IndexOutOfBoundsException e) {
          throw SegmentHeader.FORMAT.damaged(name, offset, "a record cannot be parsed");
        }
        sealed = records.length == 0;
        offset += Batch.HEADER_BYTES + records.length;
      }
    }
  }

  private static void deliver(byte[] records, Listener listener) {
    for (Decoder in = new Decoder(records); in.hasMore(); ) {
      int size = in.getSize();
      int start = in.skip(size);
      listener.onRecord(new Decoder(records, start, start + size));
    }
  }

  private static byte @Nullable [] readBatch(Disk.Reader file, long offset, long salt)
      throws IOException {
    byte[] header = readHeader(file, offset, salt);
    if (header == null) {
      return null;
    }
    int size = Batch.recordBytes(header);
    if (size < 0 || size > file.size() - offset - header.length) {
      return null;
    }
    byte[] records = new byte[size];
    file.read(offset + header.length, records, 0, size);
    return Batch.isIntact(header, records) ? records : null;
  }

  private static boolean hasBatchAt(Disk.Reader file, long offset, long salt) throws IOException {
    return readHeader(file, offset, salt) != null;
  }

  private static byte @Nullable [] readHeader(Disk.Reader file, long offset, long salt)
      throws IOException {
    byte[] header = new byte[Batch.HEADER_BYTES];
    if (offset + header.length > file.size()) {
      return null;
    }
    file.read(offset, header, 0, header.length);
    return Batch.isHeader(header, 0, offset, salt) ? header : null;
  }

  private static boolean hasBatchAfter(Disk.Reader file, long offset, long salt)
      throws IOException {
    long size = file.size();
    byte[] window = new byte[(int) Math.min(size, SEARCH_BYTES + Batch.HEADER_BYTES)];
    for (long start = offset + 1; start < size; start += SEARCH_BYTES) {
      int length = (int) Math.min(window.length, size - start);
      file.read(start, window, 0, length);
      for (int i = 0; i <= length - Batch.HEADER_BYTES; i++) {
        if (Batch.isHeader(window, i, start + i, salt)) {
          return true;
        }
      }
    }
    return false;
  }
}

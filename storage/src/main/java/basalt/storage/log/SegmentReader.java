package basalt.storage.log;

import basalt.api.BasaltException;
import basalt.storage.io.Decoder;
import basalt.storage.io.Disk;
import basalt.storage.io.Format;
import basalt.storage.io.ReadAhead;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the batches of one segment, and tells a torn tail from damage. */
final class SegmentReader {
  private static final Logger LOG = LoggerFactory.getLogger(SegmentReader.class);
  private static final int SEARCH_BYTES = 64 << 10;

  /** A batch whose header is damaged is looked at only up to this size. */
  private static final int MAX_UNMEASURED_BYTES = 16 << 20;

  private final Disk disk;
  private final String path;
  private final LogReader.Listener listener;

  SegmentReader(Disk disk, String path, LogReader.Listener listener) {
    this.disk = disk;
    this.path = path;
    this.listener = listener;
  }

  /** Returns null if no copy of the header is sound. */
  static @Nullable SegmentHeader headerOf(
      Disk disk, String path, Consumer<BasaltException> onDamage) throws IOException {
    String name = disk.describe(path);
    try {
      return disk.read(path, file -> readBothCopies(file, name));
    } catch (BasaltException e) {
      Format.requireDamage(e);
    }
    SegmentHeader header = null;
    for (int offset : List.of(0, SegmentHeader.COPY_BYTES)) {
      try {
        if (header == null || offset < header.sizeBytes()) {
          header = disk.read(path, file -> SegmentHeader.read(file, name, offset));
        }
      } catch (BasaltException e) {
        onDamage.accept(Format.requireDamage(e));
      }
    }
    return header;
  }

  /** In one read, since each costs several calls on a shared disk. */
  private static SegmentHeader readBothCopies(Disk.Reader file, String name) throws IOException {
    Disk.Reader both = new ReadAhead(file, file.size(), 2 * SegmentHeader.COPY_BYTES);
    SegmentHeader first = SegmentHeader.read(both, name, 0);
    return SegmentHeader.COPY_BYTES < first.sizeBytes()
        ? SegmentHeader.read(both, name, SegmentHeader.COPY_BYTES)
        : first;
  }

  /**
   * Passes on the records.
   *
   * @param syncedBytes how much is known to have been synced
   * @param limitBytes where the segment ends at the latest
   */
  void read(long syncedBytes, long limitBytes) throws IOException {
    List<BasaltException> damage = new ArrayList<>();
    SegmentHeader header = headerOf(disk, path, damage::add);
    if (!damage.isEmpty()) {
      listener.onGap(new Gap(path, damage.get(0), header == null ? Batch.ANY_REGION : 0));
    }
    if (header == null) {
      return;
    }
    Batch batches = Batch.in(header);
    try (Disk.Reader file = ReadAhead.open(disk, path)) {
      boolean isSealed = true;
      for (long offset = header.sizeBytes(); offset < limitBytes; ) {
        byte[] records = trySound(file, batches, offset);
        if (records != null) {
          deliver(records, offset);
          isSealed = records.length == 0;
          offset += batches.headerBytes() + records.length;
          continue;
        }
        long next = Math.min(limitBytes, findBatchAfter(file, batches, offset));
        if (next == Long.MAX_VALUE && offset >= syncedBytes) {
          if (!isSealed || batches.isHeader(readHeader(file, batches, offset), 0, offset)) {
            LOG.warn(
                "{} was not sealed. Dropped any torn write at offset {}, which was never"
                    + " acknowledged as synced.",
                disk.describe(path),
                offset);
          }
          return;
        }
        passOver(file, batches, offset, next == Long.MAX_VALUE ? syncedBytes : next);
        offset = next;
      }
    }
  }

  /** Returns the records of a sound batch, from any replica, or null. */
  private byte @Nullable [] trySound(Disk.Reader file, Batch batches, long offset)
      throws IOException {
    try {
      return readBatch(file, batches, offset);
    } catch (BasaltException e) {
      Format.requireDamage(e);
    }
    try {
      return offset < file.size()
          ? disk.readAgain(path, again -> readBatch(again, batches, offset))
          : null;
    } catch (BasaltException e) {
      Format.requireDamage(e);
      return null;
    }
  }

  private byte[] readBatch(Disk.Reader file, Batch batches, long offset) throws IOException {
    byte[] header = readHeader(file, batches, offset);
    int size = Batch.recordBytes(header);
    if (batches.isHeader(header, 0, offset)
        && size >= 0
        && size <= file.size() - offset - header.length) {
      byte[] records = new byte[size];
      file.read(offset + header.length, records, 0, size);
      if (Batch.isIntact(header, records)) {
        return records;
      }
    }
    throw damaged(offset, "a synced batch fails its checksum");
  }

  /** Reports the damage between two offsets, and loses no more by it than must be. */
  private void passOver(Disk.Reader file, Batch batches, long offset, long end) throws IOException {
    byte[] header = readHeader(file, batches, offset);
    long size = end - offset - header.length;
    long regions = Batch.ANY_REGION;
    byte[] records = null;
    if (batches.isHeader(header, 0, offset)) {
      regions = Batch.recordBytes(header) == size ? batches.regions(header) : regions;
    } else if (size >= 0 && size <= MAX_UNMEASURED_BYTES && end <= file.size()) {
      byte[] found = readOrZeros(file, offset + header.length, (int) size);
      if (batches.vouchesFor(header, offset, found)) {
        records = found;
        regions = 0;
      }
    }
    String symptom =
        end > file.size()
            ? "it has " + file.size() + " bytes, of " + end + " that were synced"
            : "a synced batch fails its checksum";
    listener.onGap(new Gap(path, damaged(offset, symptom), regions));
    if (records != null) {
      deliver(records, offset);
    }
  }

  private void deliver(byte[] records, long offset) {
    try {
      for (Decoder in = new Decoder(records); in.hasMore(); ) {
        int size = in.getSize();
        int start = in.skip(size);
        listener.onRecord(new Decoder(records, start, start + size));
      }
    } catch (IndexOutOfBoundsException e) {
      listener.onGap(new Gap(path, damaged(offset, "a record cannot be parsed"), Batch.ANY_REGION));
    }
  }

  /** Returns the offset of the next sound batch header, or the largest long. */
  private long findBatchAfter(Disk.Reader file, Batch batches, long offset) throws IOException {
    long size = file.size();
    for (long start = offset + 1; start < size; start += SEARCH_BYTES) {
      byte[] window =
          readOrZeros(
              file, start, (int) Math.min(SEARCH_BYTES + batches.headerBytes(), size - start));
      for (int i = 0; i <= window.length - batches.headerBytes(); i++) {
        if (batches.isHeader(window, i, start + i)) {
          return start + i;
        }
      }
    }
    return Long.MAX_VALUE;
  }

  private byte[] readHeader(Disk.Reader file, Batch batches, long offset) throws IOException {
    return offset + batches.headerBytes() > file.size()
        ? new byte[batches.headerBytes()]
        : readOrZeros(file, offset, batches.headerBytes());
  }

  /** Bytes that the disk cannot give are treated as wrong ones. */
  private byte[] readOrZeros(Disk.Reader file, long offset, int length) throws IOException {
    byte[] bytes = new byte[length];
    Disk.Reading<byte[]> reading =
        from -> {
          from.read(offset, bytes, 0, length);
          return bytes;
        };
    try {
      return reading.from(file);
    } catch (BasaltException e) {
      Format.requireDamage(e);
    }
    try {
      return disk.readAgain(path, reading);
    } catch (BasaltException e) {
      Format.requireDamage(e);
      return new byte[length];
    }
  }

  private BasaltException damaged(long offset, String symptom) {
    return SegmentHeader.FORMAT.damaged(disk.describe(path), offset, symptom);
  }
}

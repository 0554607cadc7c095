package basalt.storage.file;

import basalt.api.BasaltException;
import basalt.storage.io.Binary;
import basalt.storage.io.Disk;
import basalt.storage.io.Format;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Finds the pages in a part of a store file whose index is damaged. Pages do not say how long they
 * are, so each is taken to end at the first trailer whose checksum holds.
 */
final class PageWalk {
  private static final int WINDOW_BYTES = 64 << 10;

  /** A page's place in the file. */
  record Place(long offset, int sizeBytes) {}

  private PageWalk() {}

  /** Returns the pages that follow one another from an offset, up to a limit or to any damage. */
  static List<Place> pages(Disk.Reader file, long from, long limit) throws IOException {
    List<Place> pages = new ArrayList<>();
    long offset = from;
    try {
      for (int size = sizeAt(file, offset, limit); size > 0; size = sizeAt(file, offset, limit)) {
        pages.add(new Place(offset, size));
        offset += size;
      }
    } catch (BasaltException e) {
      Format.requireDamage(e);
    }
    return pages;
  }

  /** Returns 0 if no sound page starts at the offset. */
  private static int sizeAt(Disk.Reader file, long offset, long limit) throws IOException {
    int span = (int) Math.min(limit - offset, Integer.MAX_VALUE - WINDOW_BYTES);
    int checkedBytes = PageFormat.TRAILER_BYTES - Integer.BYTES;
    byte[] window = new byte[WINDOW_BYTES + PageFormat.TRAILER_BYTES];
    CRC32C checksum = new CRC32C();
    int summed = 0;
    for (int start = 0; start < span; start += WINDOW_BYTES) {
      int length = Math.min(window.length, span - start);
      file.read(offset + start, window, 0, length);
      for (int at = 0; at < WINDOW_BYTES && at + PageFormat.TRAILER_BYTES <= length; at++) {
        if (PageFormat.mayBeTrailer(window, at, (long) start + at)) {
          checksum.update(window, summed - start, start + at + checkedBytes - summed);
          summed = start + at + checkedBytes;
          if (Binary.getInt(window, at + checkedBytes)
              == ((int) checksum.getValue() ^ Long.hashCode(offset))) {
            return start + at + PageFormat.TRAILER_BYTES;
          }
        }
      }
      if (summed < start + WINDOW_BYTES && length >= WINDOW_BYTES) {
        checksum.update(window, summed - start, start + WINDOW_BYTES - summed);
        summed = start + WINDOW_BYTES;
      }
    }
    return 0;
  }
}

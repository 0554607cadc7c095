package basalt.storage.cell;

import basalt.runtime.WouldBlock;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The reads of one step that holds a region's lock. One that would wait for the disk is put off:
 * the step is left by {@link WouldBlock}, the page is read without the lock, and the step runs
 * again and finds it here. Pages never change, so nothing can be stale. One thread at a time.
 */
public final class LockedReads {
  /** For a thread that may not wait at all, with or without the lock. */
  private static final LockedReads WITHOUT_WAITING = new LockedReads(false);

  /** Each page costs a run of the step. One that needs more, as for a huge row, keeps the lock. */
  private static final int MAX_PUT_OFF = 32;

  private record Place(Shared file, long offset) {}

  private record PutOff(Place place, Supplier<byte[]> read) {}

  private final boolean mayBlock;
  private Map<Place, byte[]> pages = Map.of();
  private @Nullable PutOff putOff;

  private LockedReads(boolean mayBlock) {
    this.mayBlock = mayBlock;
  }

  public static LockedReads of(boolean mayBlock) {
    return mayBlock ? new LockedReads(true) : WITHOUT_WAITING;
  }

  public boolean mayBlock() {
    return mayBlock;
  }

  public ReadContext newContext() {
    return new ReadContext(mayBlock, true, this);
  }

  byte[] page(Shared file, long offset, Supplier<byte[]> read) {
    Place place = new Place(file, offset);
    byte[] page = pages.get(place);
    if (page != null) {
      return page;
    }
    if (pages.size() == MAX_PUT_OFF) {
      return read.get();
    }
    putOff = new PutOff(place, read);
    file.retain();
    throw WouldBlock.SIGNAL;
  }

  /** Reads the page that the step was left for, if any. Call it without the lock. */
  public boolean readMissingPage() {
    PutOff missing = putOff;
    if (missing == null) {
      return false;
    }
    putOff = null;
    try {
      pages = pages.isEmpty() ? new HashMap<>() : pages;
      pages.put(missing.place(), missing.read().get());
      return true;
    } finally {
      missing.place().file().release();
    }
  }
}

package basalt.server.security;

import basalt.wire.data.DataPlane;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** What one user's plane remembers of each scanner that it opened. Safe for many threads. */
final class ScanNotes<T> {
  private static final int FIRST_SWEEP = 64;

  private record Note<T>(T content, long usedNanos) {}

  private final Map<Long, Note<T>> notes = new ConcurrentHashMap<>();
  private final long keptNanos;
  private volatile int sweepAt = FIRST_SWEEP;

  ScanNotes(int leaseMillis) {
    keptNanos = TimeUnit.MILLISECONDS.toNanos(2L * leaseMillis);
  }

  /** Keeps a note if the page leaves its scanner open, and else forgets it. Returns the page. */
  DataPlane.Page follow(DataPlane.Page page, T content) {
    if (page.end().leavesScannerOpen()) {
      keep(page.scannerId(), content);
    } else {
      forget(page.scannerId());
    }
    return page;
  }

  void keep(long scannerId, T content) {
    long now = System.nanoTime();
    notes.put(scannerId, new Note<>(content, now));
    if (notes.size() > sweepAt) {
      notes.values().removeIf(note -> now - note.usedNanos() > keptNanos);
      sweepAt = Math.max(FIRST_SWEEP, 2 * notes.size());
    }
  }

  Optional<T> find(long scannerId) {
    return Optional.ofNullable(notes.get(scannerId)).map(Note::content);
  }

  /** Returns whether there was a note. */
  boolean forget(long scannerId) {
    return notes.remove(scannerId) != null;
  }
}

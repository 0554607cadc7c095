package basalt.wire.data;

import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Scanners that ended with their region, of clients before 1.4. Those ask for one more page, and if
 * they were told that the scanner is unknown they would open another, whose filter starts afresh.
 */
final class EndedScans {
  private static final int MAX_REMEMBERED = 10_000;

  private final Set<Long> ids = new LinkedHashSet<>();

  synchronized void add(long id) {
    ids.add(id);
    if (ids.size() > MAX_REMEMBERED) {
      ids.remove(ids.iterator().next());
    }
  }

  synchronized boolean contains(long id) {
    return ids.contains(id);
  }

  synchronized void remove(long id) {
    ids.remove(id);
  }
}

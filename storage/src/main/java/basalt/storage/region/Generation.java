package basalt.storage.region;

import basalt.storage.memtable.Memtable;
import basalt.storage.transaction.Intent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The memtables, one for each family, that take a region's writes between two flushes. */
final class Generation {
  /** By family id. */
  final Map<Long, Memtable> memtables = new HashMap<>();

  /** No record of these writes is in an earlier log segment. {@link Long#MAX_VALUE} while empty. */
  volatile long firstSegment = Long.MAX_VALUE;

  /** Whether the log has been told that these memtables have a record in it. */
  boolean isAnnounced;

  long firstWriteMillis;
  long lastSequence;

  /** Those that were open after its last write. */
  List<Intent> intents = List.of();

  boolean isEmpty() {
    return firstSegment == Long.MAX_VALUE;
  }

  long sizeBytes() {
    long bytes = 0;
    for (Memtable memtable : memtables.values()) {
      bytes += memtable.sizeBytes();
    }
    return bytes;
  }

  /** Takes the family of the change stream, whose rows are in order already. */
  boolean isWorthSorting(long changesId) {
    return memtables.entrySet().stream()
        .anyMatch(one -> one.getKey() != changesId && one.getValue().isWorthSorting());
  }
}

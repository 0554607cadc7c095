package basalt.client.index;

import basalt.api.Database;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.admin.IndexWait;
import basalt.api.index.EntryFormat;
import basalt.api.index.IndexDefinition;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The ready indexes that a client has used. An entry needs no expiry: once its id is out of date, a
 * read with it fails. Safe for many threads.
 */
public final class ReadyIndexes {
  private static final int MAX_KNOWN = 10_000;

  /** An index, and its table if it is global. */
  record Ready(long id, long firstSnapshot, EntryFormat format, Table entries) {
    Ready withTimeout(Duration timeout) {
      return new Ready(id, firstSnapshot, format, entries.withTimeout(timeout));
    }
  }

  private record Name(TableName table, String index) {}

  private final Database database;
  private final Map<Name, Ready> known = new ConcurrentHashMap<>();

  public ReadyIndexes(Database database) {
    this.database = database;
  }

  Ready get(TableName table, String index, Duration timeout) {
    Ready ready = known.get(new Name(table, index));
    return ready != null ? ready : lookUp(table, index, timeout);
  }

  /** Asks the catalog, and waits if the index is being built. */
  Ready lookUp(TableName table, String name, Duration timeout) {
    known.remove(new Name(table, name));
    IndexDefinition index = IndexWait.untilReady(database.admin(), table, name, timeout);
    Ready ready =
        new Ready(
            index.id(),
            index.firstSnapshot(),
            new EntryFormat(index.schema()),
            database.table(IndexDefinition.tableOf(index.id())));
    if (known.size() >= MAX_KNOWN) {
      known.clear();
    }
    known.put(new Name(table, name), ready);
    return ready;
  }
}

package basalt.api.index;

import basalt.api.schema.TableSchema;

/** Knows how SQL makes its indexes. The master finds it by {@link java.util.ServiceLoader}. */
public interface IndexUpgrade {
  /** Returns the index as SQL would create it today. If that differs, it is built anew. */
  IndexSchema current(TableSchema table, IndexSchema index);
}

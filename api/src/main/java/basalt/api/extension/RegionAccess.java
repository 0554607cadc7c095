package basalt.api.extension;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.KeyRange;
import basalt.api.Scan;
import basalt.api.index.IndexSchema;
import basalt.api.schema.TableSchema;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What an endpoint may do during one call. Safe for many threads. Keys are the user's own, in a
 * salted table too.
 */
public interface RegionAccess {
  TableSchema schema();

  /** Returns the keys that this call answers for: those asked for that the region holds. */
  KeyRange range();

  /** Reads the part of the scan that lies in {@link #range}. The scan's limit is not applied. */
  CellReader read(Scan scan);

  /**
   * Reads for an endpoint that will reveal only the rows' keys and these columns. Where {@link
   * #read(Scan)} leaves out what the caller may not read, this gives every cell, or refuses.
   */
  default CellReader read(Scan scan, List<IndexSchema.Column> used) {
    return read(scan);
  }

  /** Returns keys, in order, that cut {@link #range} into at most so many parts of like size. */
  List<Bytes> cutPoints(int parts);

  /**
   * Returns the whole database, as the caller, for writes and for other tables. Do not close it.
   */
  Database database();

  /**
   * Runs work that calls users' functions on another thread, and gives up on it when the call's
   * time has passed.
   */
  Bytes withFunctions(Function<SqlFunction.Loader, Bytes> work);

  /**
   * Returns the rows at the start of a forward scan, as {@link #read(Scan, List)} would give them.
   * Returns null if nothing can be kept of such a read, as of one that observers see.
   */
  default @Nullable KeptRows kept(Scan scan, List<IndexSchema.Column> used) {
    return null;
  }

  /** Returns about how many cells the whole region stores, or 0 if that is not known. */
  default long cellCount() {
    return 0;
  }
}

package basalt.api.extension;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.KeyRange;
import basalt.api.Scan;
import basalt.api.schema.TableSchema;
import java.util.List;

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

  /** Returns keys, in order, that cut {@link #range} into at most so many parts of like size. */
  List<Bytes> cutPoints(int parts);

  /** Returns the whole database, for writes and for other tables. Do not close it. */
  Database database();
}

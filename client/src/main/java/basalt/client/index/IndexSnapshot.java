package basalt.client.index;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.index.EntryFormat;
import java.util.NavigableSet;
import java.util.function.Consumer;

/** What a scan of a table's index needs of the transaction that it belongs to. */
public interface IndexSnapshot {
  long snapshot();

  /** Starts a read of some keys, and returns what must be told how far that has got. */
  Consumer<KeyRange> startRead(long index, boolean isLocal, KeyRange keys);

  /** Returns in order the keys that the rows which it has written may have, within a range. */
  NavigableSet<Bytes> ownKeys(long index, EntryFormat format, KeyRange keys);

  boolean hasWritten(Bytes row);
}

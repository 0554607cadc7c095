package basalt.api.extension;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some neighbouring rows of a region at one snapshot, and what an endpoint has made of them before.
 * The node's cache keeps that form for as long as it has room. One thread at a time.
 */
public interface KeptRows extends AutoCloseable {
  /** Returns the keys of the form, which may go past those asked for; or else of the gap there. */
  KeyRange range();

  @Nullable Object form();

  /**
   * Returns the keys, in order, of the rows that may not be as they were when the form was made.
   * Returns null if there are more than so many, or that is not known.
   */
  @Nullable List<Bytes> changedKeys(int most);

  /** Reads a part of {@link #range}. */
  CellReader read(KeyRange part);

  /** Whether the cache would take a new form. */
  boolean hasRoom();

  /** Keeps a form of a part of the range, as this snapshot has it, in place of the old one. */
  void keep(KeyRange part, Object form, long bytes);

  @Override
  void close();
}

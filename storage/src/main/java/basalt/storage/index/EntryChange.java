package basalt.storage.index;

import basalt.api.Bytes;
import basalt.api.Mutation;
import basalt.api.index.EntryFormat;
import org.jspecify.annotations.Nullable;

/**
 * A put or a removal of one entry. Changes may arrive late, twice and in any order: for each key,
 * the one of the highest version counts.
 *
 * <p>Versions come from the sequence numbers of the indexed region. A change that rests on the row
 * as it is at a synced number <i>n</i> has version 2<i>n</i>. One that prepares for a write after
 * number <i>n</i> has 2<i>n</i> + 1, and only ever puts a doubtful entry, which is always safe.
 *
 * @param value null to remove the entry
 */
public record EntryChange(
    long index, Bytes key, @Nullable Bytes value, long untilMillis, long version) {
  public static EntryChange prepare(long index, Bytes key, long lastSequence) {
    return new EntryChange(
        index, key, EntryFormat.DOUBTFUL, Mutation.FOREVER, 2 * lastSequence + 1);
  }

  public static EntryChange put(long index, Entry entry, long sequence) {
    return new EntryChange(index, entry.key(), entry.value(), entry.untilMillis(), 2 * sequence);
  }

  public static EntryChange remove(long index, Bytes key, long sequence) {
    return new EntryChange(index, key, null, Mutation.FOREVER, 2 * sequence);
  }

  public int sizeBytes() {
    return 3 * Long.BYTES + key.length() + (value == null ? 0 : value.length());
  }
}

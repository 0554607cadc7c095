package basalt.storage.index;

import basalt.api.Bytes;
import basalt.api.Mutation;
import basalt.api.index.EntryFormat;

/**
 * An entry that an index must have.
 *
 * @param value as in {@link EntryFormat}
 * @param untilMillis from then on its row can no longer have that key
 */
public record Entry(Bytes key, Bytes value, long untilMillis) {
  /** Expiry goes by more than one node's clock, and by clocks that step back, by up to this. */
  public static final long CLOCK_SLACK_MILLIS = 60_000;

  public static Entry doubtful(Bytes key) {
    return new Entry(key, EntryFormat.DOUBTFUL, Mutation.FOREVER);
  }
}

package basalt.storage.index;

import basalt.api.Mutation;

/**
 * How long a row may have a visible cell, unless it is written again.
 *
 * @param isDoubtful whether more than the time decides that
 */
public record Presence(long untilMillis, boolean isDoubtful) {
  public static final Presence NONE = new Presence(Long.MIN_VALUE, false);
  public static final Presence LASTING = new Presence(Mutation.FOREVER, false);

  /** Returns that of a row with the cells of both. */
  public Presence or(Presence other) {
    return equals(LASTING) || other.equals(LASTING)
        ? LASTING
        : new Presence(Math.max(untilMillis, other.untilMillis), isDoubtful || other.isDoubtful);
  }
}

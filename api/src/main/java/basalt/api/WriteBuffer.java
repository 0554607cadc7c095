package basalt.api;

import java.util.List;

/**
 * Collects writes, and sends one batch while the next fills. Safe for many threads. Writes to one
 * row happen in the order they were added.
 *
 * <p>A failure cannot go unseen: it is thrown, once, by a later call of any of these methods, or by
 * {@link Database#close}.
 */
public interface WriteBuffer extends AutoCloseable {
  /** A write that did not happen, or for DEADLINE_EXCEEDED may not have. */
  record Failure(Write write, BasaltException cause) {}

  /**
   * Takes a write with no condition. If this throws for earlier writes, it has not taken this one.
   */
  void add(Write write);

  default void add(Mutation.Builder mutation) {
    add(Write.of(mutation.build()));
  }

  /** Returns once all writes added so far are acknowledged. */
  void flush();

  /** Returns the writes that the last exception was about. */
  List<Failure> failures();

  /** Flushes. */
  @Override
  void close();
}

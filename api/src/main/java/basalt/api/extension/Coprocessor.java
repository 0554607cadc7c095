package basalt.api.extension;

import java.util.Map;

/**
 * Code from a jar that a table names. A class is any of {@link Observer}, {@link Endpoint} and
 * {@link FilterFactory}, and has a public constructor without parameters. A node makes one instance
 * for each table, which many threads use at once.
 */
public interface Coprocessor {
  /**
   * Runs before any other call. An instance is also started and stopped just to check a change of
   * its table, which fails if this throws. It must not use its own table.
   *
   * @param arguments the {@code key=value} pairs that the table gives
   */
  default void start(Map<String, String> arguments) {}

  /** Runs when the node has no more use for it. Calls under way may still finish afterwards. */
  default void stop() {}
}

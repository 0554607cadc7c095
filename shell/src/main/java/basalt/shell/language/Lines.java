package basalt.shell.language;

import org.jspecify.annotations.Nullable;

/** Where a script's text comes from. */
@FunctionalInterface
public interface Lines {
  /**
   * Returns the next line without its ending, or null when there is no more.
   *
   * @param continues whether a statement is unfinished
   */
  @Nullable String next(boolean continues);
}

package basalt.api.extension;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function of SQL's from a jar in the operator's folder. The class has a public constructor
 * without parameters. A node makes one instance, which many threads use at once.
 */
public interface SqlFunction {
  /**
   * Returns the same result whenever it gets the same arguments. A value is null, a Boolean, a Long
   * for any integer, a BigDecimal, a Double, a String, a byte array, an Instant, or a List of
   * those.
   */
  @Nullable Object apply(List<@Nullable Object> arguments);

  /** Finds functions. */
  interface Loader {
    /** With an empty name for the jar, it takes the first in the folder that has the class. */
    SqlFunction load(String jar, String className);
  }
}

package basalt.server.data;

import basalt.api.Bytes;
import java.util.function.BooleanSupplier;

/**
 * Who opened a scanner, and on what.
 *
 * @param isStillAllowed whether the user's rights still give what the scan reads. It may throw.
 */
public record ScanOrigin(
    String user, Target target, Bytes startRow, BooleanSupplier isStillAllowed) {
  /** That of a scanner which is not open. It is no user's. */
  public static final ScanOrigin UNKNOWN =
      new ScanOrigin("", Target.META, Bytes.EMPTY, () -> false);
}

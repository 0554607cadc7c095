package basalt.api.admin;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import java.util.regex.Pattern;

/**
 * A table as it was at one moment.
 *
 * @param ttlSeconds how long after its creation it is deleted; 0 for never
 * @param owner free text, which may be empty
 */
public record Snapshot(
    String name, TableName table, Kind kind, long createdMillis, long ttlSeconds, String owner) {
  private static final Pattern LEGAL_NAME =
      Pattern.compile("(?![-.])[-._\\p{IsAlphabetic}\\p{IsDigit}]{1,255}");

  /** What the snapshot holds. */
  public enum Kind {
    /** Everything, taken while the table was disabled. */
    DISABLED,
    /** Every write acknowledged before it was asked for. */
    FLUSH,
    /** Only what had been flushed. */
    SKIPFLUSH
  }

  public Snapshot {
    if (!LEGAL_NAME.matcher(name).matches()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "'%s' is not a legal snapshot name. It takes 1 to 255 characters: letters, digits and _,"
              + " and after the first also - and .",
          Bytes.of(name).brief());
    }
  }

  /** Describes a snapshot to take now and keep until it is deleted. */
  public static Snapshot of(String name, TableName table) {
    return new Snapshot(name, table, Kind.FLUSH, 0, 0, "");
  }

  public boolean isExpired(long nowMillis) {
    return ttlSeconds > 0 && (nowMillis - createdMillis) / 1000 >= ttlSeconds;
  }
}

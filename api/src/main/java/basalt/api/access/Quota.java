package basalt.api.access;

import basalt.api.ErrorCode;
import java.util.concurrent.TimeUnit;

/**
 * A limit on requests, which each node applies by itself.
 *
 * @param user whose requests count; if empty, everybody's together
 * @param scope everything, a namespace or a table
 * @param limit the rows or bytes in each period
 */
public record Quota(String user, Scope scope, Kind kind, long limit, TimeUnit period) {
  /** What counts. The names are HBase's. */
  public enum Kind {
    REQUEST_NUMBER,
    REQUEST_SIZE,
    WRITE_NUMBER,
    WRITE_SIZE,
    READ_NUMBER,
    READ_SIZE;

    public boolean countsBytes() {
      return this == REQUEST_SIZE || this == WRITE_SIZE || this == READ_SIZE;
    }

    public boolean counts(boolean isWrite) {
      return isWrite
          ? this != READ_NUMBER && this != READ_SIZE
          : this != WRITE_NUMBER && this != WRITE_SIZE;
    }
  }

  public Quota {
    if (!user.isEmpty()) {
      Account.checkName(user);
    }
    if (!scope.family().isEmpty() || (user.isEmpty() && scope.equals(Scope.GLOBAL))) {
      throw ErrorCode.INVALID_ARGUMENT.exception("A quota is for a user, a namespace or a table.");
    }
    if (limit < 1 || period.compareTo(TimeUnit.SECONDS) < 0) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A quota's limit is 1 or more in a second, minute, hour or day.");
    }
  }

  /** Returns the limit as the shell takes it, such as {@code 10req/sec}. */
  public String rate() {
    String unit =
        switch (period) {
          case SECONDS -> "sec";
          case MINUTES -> "min";
          case HOURS -> "hour";
          default -> "day";
        };
    return limit + (kind.countsBytes() ? "B/" : "req/") + unit;
  }

  @Override
  public String toString() {
    return "%s %s on %s%s".formatted(kind, rate(), scope, user.isEmpty() ? "" : " for " + user);
  }
}

package basalt.server.security;

import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.access.Quota;
import basalt.api.access.Scope;
import basalt.runtime.Clock;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What is left of each quota on this node. Safe for many threads. */
public final class Throttles {
  private final Clock clock;
  private Map<Quota, Allowance> allowances = Map.of();
  private List<Quota> known = List.of();

  public Throttles(Clock clock) {
    this.clock = clock;
  }

  /** Returns the allowances that bear on a user's requests to a table. */
  synchronized List<Allowance> of(List<Quota> quotas, String user, TableName table) {
    if (!quotas.equals(known)) {
      Map<Quota, Allowance> old = allowances;
      allowances =
          quotas.stream()
              .collect(
                  Collectors.toMap(
                      quota -> quota,
                      quota ->
                          old.containsKey(quota) ? old.get(quota) : new Allowance(quota, clock)));
      known = quotas;
    }
    return allowances.values().stream()
        .filter(
            one ->
                (one.quota.user().isEmpty() || one.quota.user().equals(user))
                    && one.quota.scope().covers(Scope.of(table)))
        .toList();
  }

  /**
   * A bucket that refills evenly, and holds one period's worth. A request's size is known only
   * afterwards, so it may leave a debt, which later requests wait for.
   */
  static final class Allowance {
    private final Quota quota;
    private final Clock clock;
    private final double perMilli;
    private double balance;
    private long filledMillis;

    private Allowance(Quota quota, Clock clock) {
      this.quota = quota;
      this.clock = clock;
      perMilli = (double) quota.limit() / quota.period().toMillis(1);
      balance = (double) quota.limit();
      filledMillis = clock.millis();
    }

    synchronized void admit(boolean isWrite) {
      long now = clock.millis();
      balance =
          Math.min((double) quota.limit(), balance + Math.max(0, now - filledMillis) * perMilli);
      filledMillis = now;
      if (balance < 1 && quota.kind().counts(isWrite)) {
        throw ErrorCode.THROTTLED.exception(
            "Quota %s: %s exceeded - wait %dms",
            quota, wordsOfHbase(), (long) Math.ceil((1 - balance) / perMilli));
      }
    }

    synchronized void charge(boolean isWrite, long bytes) {
      if (quota.kind().counts(isWrite)) {
        balance -= quota.kind().countsBytes() ? (double) bytes : 1;
      }
    }

    /** The stock client finds the kind of quota, and how long to wait, by these words. */
    private String wordsOfHbase() {
      return switch (quota.kind()) {
        case REQUEST_NUMBER -> "number of requests";
        case REQUEST_SIZE -> "request size limit";
        case WRITE_NUMBER -> "number of write requests";
        case WRITE_SIZE -> "write size limit";
        case READ_NUMBER -> "number of read requests";
        case READ_SIZE -> "read size limit";
      };
    }
  }
}

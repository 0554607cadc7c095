package basalt.server.transaction;

import basalt.api.BasaltException;
import basalt.runtime.Clock;
import basalt.server.security.Logins;
import basalt.storage.Engine;
import basalt.storage.region.Region;
import basalt.storage.transaction.Attempts;
import basalt.storage.transaction.CommitPoint;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends the intents of this node's regions that nobody has come back for, as when the node that made
 * the attempt has died.
 */
record IntentSweep(Engine engine, Clock clock, Outcomes outcomes, RegionSteps steps) {
  private static final Logger LOG = LoggerFactory.getLogger(IntentSweep.class);
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** It ends at most one batch of a large transaction in each region, so that none waits long. */
  void run() {
    Map<Long, Optional<CommitPoint>> known = new HashMap<>();
    for (Region region : engine.regions()) {
      region.commits().held().stream()
          .filter(held -> region.isOnline() && clock.nanos() - held.sinceNanos > PATIENCE_NANOS)
          .map(held -> Attempts.whole(held.intent.attempt()))
          .distinct()
          .forEach(attempt -> end(region, attempt, known));
    }
  }

  private void end(Region region, long attempt, Map<Long, Optional<CommitPoint>> known) {
    try {
      known
          .computeIfAbsent(attempt, outcomes::demand)
          .ifPresent(point -> steps.resolve(region, attempt, point, Logins.NODE));
    } catch (BasaltException e) {
      LOG.debug("A transaction in {} cannot be ended yet", region.info(), e);
    }
  }
}

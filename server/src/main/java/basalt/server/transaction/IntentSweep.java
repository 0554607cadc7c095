package basalt.server.transaction;

import basalt.api.BasaltException;
import basalt.api.KeyRange;
import basalt.runtime.Clock;
import basalt.storage.Engine;
import basalt.storage.index.EntrySender;
import basalt.storage.region.Region;
import basalt.storage.transaction.CommitPoint;
import basalt.storage.transaction.IntentLocks;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends the intents of this node's regions that nobody has come back for, as when the node that made
 * the attempt has died. An attempt with no outcome yet is called off.
 */
record IntentSweep(Engine engine, Clock clock, Outcomes outcomes, EntrySender entries) {
  private static final Logger LOG = LoggerFactory.getLogger(IntentSweep.class);
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long NANOS_PER_MUTATION = TimeUnit.MICROSECONDS.toNanos(100);

  void run() {
    for (Region region : engine.regions()) {
      for (IntentLocks.Held held : region.commits().held()) {
        long patience = PATIENCE_NANOS + NANOS_PER_MUTATION * held.intent.transaction().changes();
        if (region.isOnline() && clock.nanos() - held.sinceNanos > patience) {
          end(region, held.intent.attempt());
        }
      }
    }
  }

  private void end(Region region, long attempt) {
    try {
      region
          .commits()
          .resolve(attempt, outcomes.decide(attempt, CommitPoint.ABORTED), KeyRange.ALL, entries);
    } catch (BasaltException e) {
      LOG.debug("A transaction in {} cannot be ended yet", region.info(), e);
    }
  }
}

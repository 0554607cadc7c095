package basalt.server.transaction;

import basalt.api.BasaltException;
import basalt.api.transaction.CommitRequest;
import basalt.storage.index.Claim;
import basalt.storage.index.EntrySender;
import basalt.storage.transaction.Attempts;
import basalt.storage.transaction.CommitPoint;
import basalt.storage.transaction.Prepared;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The steps of a transaction that sends batches of its writes ahead of its commit. */
record LargeTransaction(StepCalls calls, Outcomes outcomes, EntrySender indexes) {
  private static final Logger LOG = LoggerFactory.getLogger(LargeTransaction.class);

  /** Its client renews it several times in this, and may have a pause. */
  private static final Duration LIFE = CommitRequest.LEASE.multipliedBy(3);

  void renew() {
    outcomes.keepAlive(Attempts.whole(calls.attempt()), LIFE);
  }

  void stage(List<RegionShares.Share> shares) {
    renew();
    List<Claim> claims =
        calls
            .callEach(
                CommitSteps.STAGE,
                shares.stream().filter(share -> !share.part().writes().isEmpty()).toList(),
                RegionShares.Share::part,
                CommitPoint.ABORTED)
            .stream()
            .map(BasaltException::await)
            .flatMap(answer -> Prepared.decode(answer).claims().stream())
            .toList();
    indexes.requireUnique(claims, calls.attempt());
  }

  /** Stores an outcome unless there is one, tells the regions, and returns whether it committed. */
  boolean end(CommitPoint wanted) {
    CommitPoint point = outcomes.decide(calls.attempt(), wanted);
    for (CommitRequest.Part part : calls.request().parts()) {
      try {
        for (boolean hasMore = part.hasStaged() || !part.writes().isEmpty(); hasMore; ) {
          hasMore =
              BasaltException.await(
                      calls.callAll(
                          CommitSteps.RESOLVE, part.table(), point, CommitSteps.SLOW_TIMEOUT))
                  .stream()
                  .anyMatch(answer -> answer.response().isEmpty());
        }
      } catch (BasaltException e) {
        LOG.debug("The regions of {} will ask for a commit's outcome themselves", part.table(), e);
      }
    }
    return !point.equals(CommitPoint.ABORTED);
  }
}

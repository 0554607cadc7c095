package basalt.server.transaction;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.transaction.CommitRequest;
import basalt.api.transaction.RowWrites;
import basalt.storage.region.Region;
import basalt.storage.region.RegionCommits;
import basalt.storage.transaction.CommitPoint;
import basalt.storage.transaction.Intent;
import basalt.storage.transaction.Prepared;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the {@link CommitSteps} in this node's regions. */
record RegionSteps(CommitObservers observers) {
  private static final Logger LOG = LoggerFactory.getLogger(RegionSteps.class);

  Bytes answer(Region region, String step, CommitSteps.Argument asked) {
    RegionCommits commits = region.commits();
    CommitRequest.Part part = asked.part();
    return switch (step) {
      case CommitSteps.OBSERVE -> observe(region, asked).encode();
      case CommitSteps.STAGE -> {
        requireObserved(asked);
        yield new Prepared(
                CommitPoint.ABORTED,
                commits.batches().stage(asked.intent(), asked.snapshot(), part))
            .encode();
      }
      case CommitSteps.PREPARE -> {
        requireObserved(asked);
        yield commits
            .prepare(asked.intent(), asked.snapshot(), part)
            .map(Prepared::encode)
            .orElse(Bytes.EMPTY);
      }
      case CommitSteps.CHANGED_ROWS ->
          CommitSteps.encodeRows(
              region
                  .entries()
                  .history()
                  .changedRows(part, asked.snapshot(), asked.attempt(), asked.point()));
      case CommitSteps.VALIDATE -> {
        commits.validate(part, asked.snapshot(), asked.attempt(), asked.point());
        yield Bytes.EMPTY;
      }
      case CommitSteps.RESERVE -> {
        commits.reserve(asked.request().id(), asked.snapshot(), part.reads());
        yield Bytes.EMPTY;
      }
      case CommitSteps.RESOLVE ->
          resolve(region, asked.attempt(), asked.point(), asked.user())
              .map(
                  held ->
                      held.stream()
                          .mapToLong(
                              one -> one.writes().within(part.reads().get(0)).mutations().size())
                          .sum())
              .map(Bytes::of)
              .orElse(Bytes.EMPTY);
      default ->
          throw ErrorCode.UNSUPPORTED.exception(
              "A commit has no step '%s'.", Bytes.of(step).brief());
    };
  }

  private RowWrites observe(Region region, CommitSteps.Argument asked) {
    RowWrites writes = asked.part().writes();
    if (!writes.mutations().stream().allMatch(one -> region.info().holds(one.row()))) {
      throw ErrorCode.WRONG_REGION.exception(
          "Region %s lacks rows that are written.", region.info());
    }
    return areObserved(asked.part()) ? observers.before(region, writes, asked.user()) : writes;
  }

  boolean areObserved(CommitRequest.Part part) {
    return !part.writes().isEmpty() && observers.seeWrites(part.table());
  }

  /** Only a table's own nodes know what its coprocessors do, so a commit first tries without. */
  private void requireObserved(CommitSteps.Argument asked) {
    if (!asked.isObserved() && areObserved(asked.part())) {
      throw ErrorCode.UNSUPPORTED.exception(
          "The observers of table %s have not seen the writes.", asked.part().table());
    }
  }

  /** Returns the intents that the attempt had, or nothing if it has more batches. */
  Optional<List<Intent>> resolve(Region region, long attempt, CommitPoint point, String user) {
    RegionCommits.Resolved resolved = region.commits().resolve(attempt, point);
    try {
      if (!resolved.made().isEmpty() && observers.seeWrites(region.info().table())) {
        observers.after(region, resolved.made(), point.millis(), user);
      }
    } catch (BasaltException e) {
      LOG.warn("An observer of {} has failed after a commit. {}", region.info(), e.getMessage());
    }
    return Optional.ofNullable(resolved.held());
  }
}

package basalt.server.transaction;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.transaction.CommitRequest;
import basalt.api.transaction.RowWrites;
import basalt.storage.transaction.CommitPoint;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * One attempt to commit a transaction whose regions are on several nodes.
 *
 * <ol>
 *   <li>Each region that is written makes an intent, which locks its rows.
 *   <li>The commit's point is the latest that any of them asks for. The other reads are checked at
 *       it.
 *   <li>The outcome is stored. From here on the transaction has committed.
 *   <li>The regions are told. One that is not asks for itself: see {@link IntentSweep}.
 * </ol>
 */
record SpreadCommit(
    CommitRequest request,
    long attempt,
    List<RegionShares.Share> shares,
    Database database,
    Outcomes outcomes) {
  void run() {
    List<RegionShares.Share> written =
        shares.stream().filter(share -> !share.part().writes().isEmpty()).toList();
    CommitPoint point = CommitPoint.ABORTED;
    boolean isDecided = true;
    try {
      Optional<CommitPoint> prepared = prepare(written);
      if (prepared.isEmpty()) {
        return;
      }
      validate(prepared.get());
      isDecided = false;
      point = outcomes.decide(attempt, prepared.get());
      isDecided = true;
    } finally {
      if (isDecided) {
        resolve(written, point);
      }
    }
    if (point.equals(CommitPoint.ABORTED)) {
      throw ErrorCode.OVERLOADED.exception(
          "The commit took so long that it was called off. Try again.");
    }
  }

  /** Returns nothing if an earlier attempt has committed. */
  private Optional<CommitPoint> prepare(List<RegionShares.Share> written) {
    List<CompletableFuture<Bytes>> answers =
        written.stream()
            .map(
                share ->
                    call(
                        CommitSteps.PREPARE,
                        share,
                        readsOf(share, true),
                        share.part().writes(),
                        CommitPoint.ABORTED))
            .toList();
    // Or telling them of the failure could overtake a call, whose intent would then linger.
    CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
        .handle((none, failure) -> true)
        .join();
    // The anchor's answer comes first. After an earlier attempt, the others may see a conflict.
    if (BasaltException.await(answers.get(0)).isEmpty()) {
      return Optional.empty();
    }
    return answers.stream()
        .map(BasaltException::await)
        .map(CommitPoint::decode)
        .reduce(CommitPoint::orLater);
  }

  private void validate(CommitPoint point) {
    shares.stream()
        .filter(share -> !readsOf(share, false).isEmpty())
        .map(
            share ->
                call(CommitSteps.VALIDATE, share, readsOf(share, false), RowWrites.NONE, point))
        .toList()
        .forEach(BasaltException::await);
  }

  /** Waits for a while, so that the caller's next read through an index finds the rows. */
  private void resolve(List<RegionShares.Share> written, CommitPoint point) {
    long resolved =
        written.stream()
            .map(
                share ->
                    call(
                            CommitSteps.RESOLVE,
                            share,
                            List.of(share.region().range()),
                            RowWrites.NONE,
                            point)
                        .handle((count, failure) -> count == null ? 0 : count.toLong()))
            .toList()
            .stream()
            .mapToLong(CompletableFuture::join)
            .sum();
    if (!point.equals(CommitPoint.ABORTED)
        && resolved
            == written.stream()
                .mapToLong(share -> share.part().writes().mutations().size())
                .sum()) {
      outcomes.forget(attempt);
    }
  }

  /** A row that is also written is checked as it is locked. */
  private static List<KeyRange> readsOf(RegionShares.Share share, boolean areWritten) {
    return share.part().reads().stream()
        .filter(
            range -> areWritten == (range.isOneRow() && share.part().writes().has(range.start())))
        .toList();
  }

  private CompletableFuture<Bytes> call(
      String step,
      RegionShares.Share share,
      List<KeyRange> reads,
      RowWrites writes,
      CommitPoint point) {
    CommitRequest.Part part =
        new CommitRequest.Part(share.part().table(), reads, writes, share.part().changes());
    CommitSteps.Argument argument =
        new CommitSteps.Argument(
            attempt,
            point,
            share == shares.get(0),
            new CommitRequest(request.id(), request.snapshot(), List.of(part)));
    return share.call(database, step, argument);
  }
}

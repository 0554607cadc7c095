package basalt.server.transaction;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.transaction.CommitRequest;
import basalt.api.transaction.RowWrites;
import basalt.storage.index.EntrySender;
import basalt.storage.transaction.CommitPoint;
import basalt.storage.transaction.Prepared;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * One attempt to commit a transaction by way of intents.
 *
 * <ol>
 *   <li>Each region that is written makes an intent, which locks its rows.
 *   <li>The commit's point is the latest that any of them asks for. The other reads are checked at
 *       it, and so are unique indexes.
 *   <li>The outcome is stored. From here on the transaction has committed.
 *   <li>The regions are told. One that is not asks for itself: see {@link IntentSweep}.
 * </ol>
 */
record SpreadCommit(
    StepCalls calls, List<RegionShares.Share> shares, Outcomes outcomes, EntrySender indexes) {
  /** A commit of more may take longer than regions wait unless they are told. */
  private static final int QUICK_MUTATIONS = 500;

  void run() {
    if (calls.request().isLarge()) {
      runLarge();
      return;
    }
    int mutations =
        shares.stream().mapToInt(share -> share.part().writes().mutations().size()).sum();
    if (mutations > QUICK_MUTATIONS) {
      outcomes.keepAlive(calls.attempt(), CommitSteps.timeFor(mutations));
    }
    Optional<CommitPoint> checked;
    try {
      checked = prepareAndCheck();
    } catch (RuntimeException e) {
      resolve(CommitPoint.ABORTED);
      throw e;
    }
    CommitPoint point =
        checked.map(wanted -> outcomes.decide(calls.attempt(), wanted)).orElse(CommitPoint.ABORTED);
    long resolved = resolve(point);
    if (checked.isPresent() && point.equals(CommitPoint.ABORTED)) {
      throw ErrorCode.OVERLOADED.exception(
          "The commit took so long that it was called off. Try again.");
    }
    if (checked.isPresent() && resolved == mutations) {
      outcomes.forget(calls.attempt());
    }
  }

  /** Its batches belong to its only attempt, which therefore goes on after a passing failure. */
  private void runLarge() {
    CommitPoint wanted = CommitPoint.ABORTED;
    BasaltException failure = Outcomes.calledOff();
    try {
      wanted = prepareAndCheck().orElse(CommitPoint.ABORTED);
    } catch (BasaltException e) {
      if (TransactionService.mayPass(e)
          || (e.code() == ErrorCode.UNSUPPORTED && !calls.isObserved())) {
        throw e;
      }
      failure = e;
    }
    if (!new LargeTransaction(calls, outcomes, indexes).end(wanted)) {
      throw failure;
    }
  }

  /** Returns nothing if an earlier attempt has committed. */
  private Optional<CommitPoint> prepareAndCheck() {
    List<CompletableFuture<Bytes>> answers =
        calls.callEach(
            CommitSteps.PREPARE,
            written(),
            share -> share.part().with(readsOf(share, true), share.part().writes()),
            CommitPoint.ABORTED);
    // The anchor's answer comes first. After an earlier attempt, the others may see a conflict.
    if (BasaltException.await(answers.get(0)).isEmpty()) {
      return Optional.empty();
    }
    List<Prepared> prepared =
        answers.stream().map(BasaltException::await).map(Prepared::decode).toList();
    CommitPoint point =
        prepared.stream().map(Prepared::earliest).reduce(CommitPoint.ABORTED, CommitPoint::orLater);
    validate(point);
    indexes.requireUnique(
        prepared.stream().flatMap(one -> one.claims().stream()).toList(), calls.attempt());
    return Optional.of(point);
  }

  private List<RegionShares.Share> written() {
    return shares.stream()
        .filter(
            share ->
                !share.part().writes().isEmpty()
                    || !share.anchor().isEmpty()
                    || share.part().hasStaged())
        .toList();
  }

  private void validate(CommitPoint point) {
    Stream.concat(shares.stream(), changedInIndexes(point).stream())
        .filter(share -> !readsOf(share, false).isEmpty())
        .map(
            share ->
                calls.call(
                    CommitSteps.VALIDATE,
                    share,
                    share.part().with(readsOf(share, false), RowWrites.NONE),
                    point))
        .toList()
        .forEach(BasaltException::await);
  }

  /** Returns as reads the rows whose entries have changed. They may only have been settled. */
  private List<RegionShares.Share> changedInIndexes(CommitPoint point) {
    return shares.stream()
        .filter(share -> !share.part().indexReads().isEmpty())
        .map(
            share ->
                calls
                    .call(
                        CommitSteps.CHANGED_ROWS,
                        share,
                        share.part().withWrites(RowWrites.NONE),
                        point)
                    .thenApply(
                        answer ->
                            CommitRequest.Part.reading(
                                share.part().table(),
                                CommitSteps.decodeRows(answer).stream()
                                    .map(KeyRange::ofRow)
                                    .toList())))
        .toList()
        .stream()
        .flatMap(
            rows ->
                RegionShares.of(BasaltException.await(rows), Bytes.EMPTY, calls.database())
                    .stream())
        .toList();
  }

  /**
   * Returns how many mutations the regions had. It waits for a while, so that the caller's next
   * read through an index finds the rows.
   */
  private long resolve(CommitPoint point) {
    return calls
        .callEach(
            CommitSteps.RESOLVE,
            written(),
            share -> share.part().with(List.of(share.region().range()), RowWrites.NONE),
            point)
        .stream()
        .filter(count -> !count.isCompletedExceptionally())
        .mapToLong(count -> BasaltException.await(count).toLong())
        .sum();
  }

  /** A row that is also written is checked as it is locked. */
  private static List<KeyRange> readsOf(RegionShares.Share share, boolean areWritten) {
    return share.part().reads().stream()
        .filter(
            range -> areWritten == (range.isOneRow() && share.part().writes().has(range.start())))
        .toList();
  }
}

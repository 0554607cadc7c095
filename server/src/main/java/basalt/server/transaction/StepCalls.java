package basalt.server.transaction;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.Shard;
import basalt.api.TableName;
import basalt.api.transaction.CommitRequest;
import basalt.api.transaction.RowWrites;
import basalt.storage.region.Region;
import basalt.storage.transaction.CommitPoint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Asks regions for the steps of one attempt, whose client has called the anchor's region. */
record StepCalls(
    Database database,
    RegionSteps steps,
    Region anchor,
    CommitRequest request,
    long attempt,
    String user,
    boolean isObserved) {

  /** Fails if the share's region has split, as the step has then reached only a part of it. */
  CompletableFuture<Bytes> call(
      String step,
      RegionShares.Share share,
      CommitRequest.Part part,
      CommitPoint point,
      Duration timeout) {
    RegionInfo region = share.region();
    Shard shard = new Shard(region.bucket().index(), region.range(), region.bucket().count());
    return database
        .table(region.table())
        .withTimeout(timeout)
        .invoke(
            shard,
            false,
            CommitRequest.SERVICE,
            step,
            argument(part, point, share.anchor()).encode())
        .thenApply(
            answer -> {
              if (!answer.range().end().equals(region.range().end())) {
                throw ErrorCode.WRONG_REGION.exception("Region %s has split.", region);
              }
              return answer.response();
            });
  }

  CompletableFuture<Bytes> call(
      String step, RegionShares.Share share, CommitRequest.Part part, CommitPoint point) {
    return call(step, share, part, point, CommitSteps.timeFor(part.reads().size()));
  }

  /**
   * Takes a step that is logged in some regions side by side: in that of the anchor on this thread.
   * It waits for all, or else the news of a failure could overtake a call, whose intent would
   * linger.
   */
  List<CompletableFuture<Bytes>> callEach(
      String step,
      List<RegionShares.Share> shares,
      Function<RegionShares.Share, CommitRequest.Part> partOf,
      CommitPoint point) {
    RegionShares.Share first = shares.get(0);
    boolean isHere = first.region().id() == anchor.info().id();
    List<CompletableFuture<Bytes>> answers = new ArrayList<>();
    for (RegionShares.Share share : shares.subList(isHere ? 1 : 0, shares.size())) {
      answers.add(
          call(
              step,
              share,
              partOf.apply(share),
              point,
              CommitSteps.timeFor(share.part().writes().mutations().size())));
    }
    if (isHere) {
      CommitSteps.Argument argument = argument(partOf.apply(first), point, first.anchor());
      answers.add(
          0,
          CompletableFuture.supplyAsync(() -> steps.answer(anchor, step, argument), Runnable::run));
    }
    BasaltException.await(
        CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
            .handle((none, failure) -> true));
    return answers;
  }

  /** Asks every region that a table has now. */
  CompletableFuture<List<Shard.Answer>> callAll(
      String step, TableName table, CommitPoint point, Duration timeout) {
    Bytes argument =
        argument(CommitRequest.Part.reading(table, List.of(KeyRange.ALL)), point, Bytes.EMPTY)
            .encode();
    return database
        .table(table)
        .withTimeout(timeout)
        .invokeAll(KeyRange.ALL, CommitRequest.SERVICE, step, argument);
  }

  private CommitSteps.Argument argument(
      CommitRequest.Part part, CommitPoint point, Bytes anchorRow) {
    CommitRequest own = new CommitRequest(request.id(), request.snapshot(), 0, List.of(part));
    return new CommitSteps.Argument(attempt, point, anchorRow, user, isObserved, own);
  }

  /** Returns the shares as observers leave them. No row is locked meanwhile. */
  List<RegionShares.Share> observe(List<RegionShares.Share> shares) {
    List<CompletableFuture<RegionShares.Share>> observed =
        shares.stream()
            .map(
                share ->
                    share.part().writes().isEmpty()
                        ? CompletableFuture.completedFuture(share)
                        : call(
                                CommitSteps.OBSERVE,
                                share,
                                share.part().with(List.of(), share.part().writes()),
                                CommitPoint.ABORTED,
                                CommitSteps.SLOW_TIMEOUT)
                            .thenApply(
                                answer ->
                                    share.with(share.part().withWrites(RowWrites.decode(answer)))))
            .toList();
    return RegionShares.counted(request, observed.stream().map(BasaltException::await).toList());
  }
}

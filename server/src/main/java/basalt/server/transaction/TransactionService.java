package basalt.server.transaction;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.transaction.CommitRequest;
import basalt.api.transaction.RowWrites;
import basalt.runtime.Lane;
import basalt.runtime.NodeRuntime;
import basalt.storage.Engine;
import basalt.storage.index.EntrySender;
import basalt.storage.region.LocalCommit;
import basalt.storage.region.Region;
import basalt.storage.transaction.Attempts;
import basalt.storage.transaction.CommitPoint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Commits the transactions whose anchors this node has, and takes its steps in those of others. */
public final class TransactionService implements AutoCloseable {
  private static final Duration SWEEP_INTERVAL = Duration.ofMillis(200);

  private final Engine engine;
  private final EntrySender indexes;
  private final RegionSteps steps;
  private final Outcomes outcomes;
  private final Supplier<Database> database;
  private final NodeRuntime runtime;
  private final Lane lane;

  public TransactionService(
      NodeRuntime runtime,
      Engine engine,
      EntrySender indexes,
      CommitObservers observers,
      Supplier<Database> database) {
    this.runtime = runtime;
    this.engine = engine;
    this.indexes = indexes;
    this.database = database;
    steps = new RegionSteps(observers);
    outcomes = new Outcomes(database);
    engine
        .sequences()
        .connect(
            () ->
                BasaltException.await(
                        database
                            .get()
                            .table(TableName.META)
                            .invoke(
                                Bytes.EMPTY,
                                CommitRequest.SERVICE,
                                CommitRequest.BEGIN,
                                Bytes.EMPTY))
                    .toLong());
    lane = runtime.scheduler().lane("transaction-upkeep", 1);
    lane.every(SWEEP_INTERVAL, new IntentSweep(engine, runtime.clock(), outcomes, steps)::run);
    lane.every(SWEEP_INTERVAL, outcomes::deleteForgotten);
  }

  /** Answers one of the {@link CommitSteps}. */
  public Bytes answer(Region region, String step, Bytes argument) {
    return steps.answer(region, step, CommitSteps.Argument.decode(argument));
  }

  /** Answers a client: with nothing, unless it has asked about a transaction that has committed. */
  public Bytes answer(
      Region region, CommitRequest.Method method, CommitRequest request, String user) {
    request.check(method, region.info().table());
    try {
      engine.sequences().requireForCommit(request.snapshot());
      switch (method) {
        case COMMIT -> commit(region, request, user);
        case SETTLE -> {
          return region.commits().settle(request.anchor(), request.id())
              ? Bytes.of("1")
              : Bytes.EMPTY;
        }
        case RESERVE, RELEASE ->
            reserve(callsOf(region, request, user, false), method == CommitRequest.Method.RESERVE);
        case STAGE ->
            withObservers(
                region,
                request,
                user,
                RegionShares.of(request, Bytes.EMPTY, database.get()),
                (calls, shares) -> large(calls).stage(shares));
        case RENEW -> large(callsOf(region, request, user, false)).renew();
        case DROP ->
            large(callsOf(region, request.withBatch(0), user, false)).end(CommitPoint.ABORTED);
      }
      return Bytes.EMPTY;
    } catch (BasaltException e) {
      // The caller repeats the call until its own time is up, and need not look for the anchor.
      throw mayPass(e) && method != CommitRequest.Method.SETTLE
          ? new BasaltException(ErrorCode.OVERLOADED, e.getMessage(), e)
          : e;
    }
  }

  static boolean mayPass(BasaltException failure) {
    return failure.code().isRetriable()
        || failure.code() == ErrorCode.WRONG_REGION
        || failure.code() == ErrorCode.DEADLINE_EXCEEDED;
  }

  private StepCalls callsOf(Region anchor, CommitRequest request, String user, boolean isObserved) {
    long attempt =
        request.isLarge()
            ? Attempts.large(request.id(), request.batch())
            : Attempts.small(runtime.random().uniqueLong());
    return new StepCalls(database.get(), steps, anchor, request, attempt, user, isObserved);
  }

  private LargeTransaction large(StepCalls calls) {
    return new LargeTransaction(calls, outcomes, indexes);
  }

  private static void reserve(StepCalls calls, boolean holds) {
    RegionShares.of(calls.request(), Bytes.EMPTY, calls.database()).stream()
        .map(
            share ->
                calls.call(
                    CommitSteps.RESERVE,
                    share,
                    share.part().with(holds ? share.part().reads() : List.of(), RowWrites.NONE),
                    CommitPoint.ABORTED))
        .toList()
        .forEach(BasaltException::await);
  }

  private void commit(Region anchor, CommitRequest request, String user) {
    List<RegionShares.Share> all = RegionShares.of(request, request.anchor(), database.get());
    List<LocalCommit.Share> local = new ArrayList<>();
    for (RegionShares.Share share : all) {
      Region region = engine.region(share.region().id());
      if (region != null && region.isOnline() && !steps.areObserved(share.part())) {
        local.add(new LocalCommit.Share(region, share.part()));
      }
    }
    if (!request.isLarge() && local.size() == all.size() && LocalCommit.run(request, local)) {
      return;
    }
    try {
      withObservers(
          anchor,
          request,
          user,
          all,
          (calls, shares) -> new SpreadCommit(calls, shares, outcomes, indexes).run());
    } catch (BasaltException e) {
      // An observer may refuse the repeat of a commit that has happened.
      if (mayPass(e) || e.code() == ErrorCode.CONFLICT || !hasCommitted(anchor, request, user)) {
        throw e;
      }
    }
  }

  /** If it has not, it never will. */
  private boolean hasCommitted(Region anchor, CommitRequest request, String user) {
    return request.isLarge()
        ? large(callsOf(anchor, request, user, true)).end(CommitPoint.ABORTED)
        : anchor.commits().settle(request.anchor(), request.id());
  }

  /** Runs an action again with the writes as observers leave them, if a region asks for that. */
  private void withObservers(
      Region anchor,
      CommitRequest request,
      String user,
      List<RegionShares.Share> shares,
      BiConsumer<StepCalls, List<RegionShares.Share>> action) {
    try {
      action.accept(callsOf(anchor, request, user, false), shares);
    } catch (BasaltException e) {
      if (e.code() != ErrorCode.UNSUPPORTED) {
        throw e;
      }
      StepCalls calls = callsOf(anchor, request, user, true);
      action.accept(calls, calls.observe(shares));
    }
  }

  @Override
  public void close() {
    lane.close();
  }
}

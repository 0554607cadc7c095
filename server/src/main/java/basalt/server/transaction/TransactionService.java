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
import basalt.storage.transaction.CommitPoint;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Commits the transactions whose anchors this node has, and takes its steps in those of others. */
public final class TransactionService implements AutoCloseable {
  private static final Duration SWEEP_INTERVAL = Duration.ofMillis(200);

  private final Engine engine;
  private final EntrySender entries;
  private final Predicate<TableName> isObserved;
  private final Supplier<Database> database;

  private final NodeRuntime runtime;
  private final Lane lane;

  /** Takes whether a table, of which this node has a region, has observers. */
  public TransactionService(
      NodeRuntime runtime,
      Engine engine,
      EntrySender entries,
      Predicate<TableName> isObserved,
      Supplier<Database> database) {
    this.runtime = runtime;
    this.engine = engine;
    this.entries = entries;
    this.isObserved = isObserved;
    this.database = database;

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
    lane.every(
        SWEEP_INTERVAL,
        new IntentSweep(engine, runtime.clock(), new Outcomes(database), entries)::run);
  }

  /** Answers a client. */
  public Bytes answer(Region region, CommitRequest.Method method, CommitRequest request) {
    return switch (method) {
      case COMMIT -> commit(anchored(region, request));
      case SETTLE -> settle(region, anchored(region, request));
      case RESERVE, RELEASE -> reserve(request, method == CommitRequest.Method.RESERVE);
    };
  }

  private static CommitRequest anchored(Region region, CommitRequest request) {
    CommitRequest.Part anchor = request.parts().get(0);
    if (anchor.writes().isEmpty() || !anchor.table().equals(region.info().table())) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A commit must go to the first table that it writes.");
    }
    return request;
  }

  private Bytes reserve(CommitRequest request, boolean holds) {
    RegionShares.of(request, database.get()).stream()
        .map(
            share ->
                share.call(
                    database.get(),
                    CommitSteps.RESERVE,
                    new CommitSteps.Argument(
                        0,
                        CommitPoint.ABORTED,
                        false,
                        new CommitRequest(
                            request.id(),
                            request.snapshot(),
                            List.of(
                                new CommitRequest.Part(
                                    share.part().table(),
                                    holds ? share.part().reads() : List.of(),
                                    RowWrites.NONE,
                                    0))))))
        .toList()
        .forEach(BasaltException::await);
    return Bytes.EMPTY;
  }

  /** Returns nothing, once the transaction is durable. */
  private Bytes commit(CommitRequest request) {

    try {
      List<RegionShares.Share> shares = RegionShares.of(request, database.get());
      List<LocalCommit.Share> local =
          shares.stream()
              .flatMap(
                  share ->
                      Stream.ofNullable(engine.region(share.region().id()))
                          .filter(Region::isOnline)
                          .map(region -> new LocalCommit.Share(region, share.part())))
              .toList();
      if (local.size() == shares.size()) {
        local.forEach(share -> refuseObserved(share.part()));
        LocalCommit.run(request.id(), request.snapshot(), local, entries);
      } else {
        new SpreadCommit(
                request,
                runtime.random().uniqueLong() | 1,
                shares,
                database.get(),
                new Outcomes(database))
            .run();
      }
      return Bytes.EMPTY;
    } catch (BasaltException e) {
      // The caller repeats the call until its own time is up, and need not look for the anchor.
      boolean mayPass =
          e.code().isRetriable()
              || e.code() == ErrorCode.WRONG_REGION
              || e.code() == ErrorCode.DEADLINE_EXCEEDED;
      throw mayPass ? new BasaltException(ErrorCode.OVERLOADED, e.getMessage(), e) : e;
    }
  }

  /** Returns a byte if the transaction has committed. */
  private static Bytes settle(Region region, CommitRequest request) {
    CommitRequest.Part anchor = request.parts().get(0);

    return region.commits().settle(anchor.writes().firstRow(), request.id())
        ? Bytes.of("1")
        : Bytes.EMPTY;
  }

  /** Answers one of the {@link CommitSteps}. */
  public Bytes answer(Region region, String step, Bytes argument) {
    CommitSteps.Argument asked = CommitSteps.Argument.decode(argument);
    return switch (step) {
      case CommitSteps.PREPARE -> {
        refuseObserved(asked.part());
        yield region
            .commits()
            .prepare(asked.intent(), asked.snapshot(), asked.part().reads(), entries)
            .map(CommitPoint::encode)
            .orElse(Bytes.EMPTY);
      }
      case CommitSteps.VALIDATE -> {
        region
            .commits()
            .validate(asked.part().reads(), asked.snapshot(), asked.attempt(), asked.point());
        yield Bytes.EMPTY;
      }
      case CommitSteps.RESERVE -> {
        region.commits().reserve(asked.request().id(), asked.snapshot(), asked.part().reads());
        yield Bytes.EMPTY;
      }
      case CommitSteps.RESOLVE ->
          Bytes.of(
              (long)
                  region
                      .commits()
                      .resolve(
                          asked.attempt(), asked.point(), asked.part().reads().get(0), entries));
      default ->
          throw ErrorCode.UNSUPPORTED.exception(
              "A commit has no step '%s'.", Bytes.of(step).brief());
    };
  }

  /** Their hooks may guard the table, and cannot take back what they do if the commit fails. */
  private void refuseObserved(CommitRequest.Part part) {
    if (!part.writes().isEmpty() && isObserved.test(part.table())) {
      throw ErrorCode.UNSUPPORTED.exception(
          "A transaction cannot write to table %s, which has observers.", part.table());
    }
  }

  @Override
  public void close() {
    lane.close();
  }
}

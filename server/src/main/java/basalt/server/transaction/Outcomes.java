package basalt.server.transaction;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Condition;
import basalt.api.Database;
import basalt.api.Durability;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.storage.transaction.CommitPoint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;

/**
 * The rows of {@link TableName#COMMITS}. The first outcome that is stored for an attempt stands.
 */
final class Outcomes {
  private static final String FAMILY = "c";
  private static final String COLUMN = "";

  /** While a row has this column, which expires, regions do not call its attempt off. */
  private static final String ALIVE = "alive";

  /** It must outlast any pause of the node that made the attempt. */
  private static final Duration LIFE_OF_ABORT = Duration.ofDays(1);

  private final Supplier<Database> database;
  private final BlockingQueue<Long> forgotten = new LinkedBlockingQueue<>();

  Outcomes(Supplier<Database> database) {
    this.database = database;
  }

  /** Stores an outcome unless there is one, and returns the one that stands. */
  CommitPoint decide(long attempt, CommitPoint wanted) {
    Bytes row = Bytes.of(attempt);
    Mutation.Builder put = Mutation.put(row).value(FAMILY, COLUMN, wanted.encode());
    if (wanted.equals(CommitPoint.ABORTED)) {
      put.ttl(LIFE_OF_ABORT);
    }
    if (table()
        .write(Write.of(put.build()).onlyIf(Condition.isAbsent(row, FAMILY, COLUMN)))
        .applied()) {
      return wanted;
    }
    // If it has gone again, all its intents have ended, and nobody needs the answer.
    return table()
        .get(row)
        .value(FAMILY, COLUMN)
        .map(CommitPoint::decode)
        .orElse(CommitPoint.ABORTED);
  }

  /** Has regions wait so long for an outcome. It throws if the attempt has been called off. */
  void keepAlive(long attempt, Duration life) {
    Bytes row = Bytes.of(attempt);
    Mutation alive = Mutation.put(row).value(FAMILY, ALIVE, Bytes.of("1")).ttl(life).build();
    if (!table().write(Write.of(alive).onlyIf(Condition.isAbsent(row, FAMILY, COLUMN))).applied()) {
      throw calledOff();
    }
  }

  static BasaltException calledOff() {
    return ErrorCode.CONFLICT.exception(
        "The transaction was out of reach for too long, and is rolled back. Run it again.");
  }

  /** Returns an attempt's outcome. If it has none, it is called off, unless it is still alive. */
  Optional<CommitPoint> demand(long attempt) {
    Row row = table().get(Bytes.of(attempt));
    return row.value(FAMILY, COLUMN)
        .map(CommitPoint::decode)
        .or(
            () ->
                row.isEmpty()
                    ? Optional.of(decide(attempt, CommitPoint.ABORTED))
                    : Optional.empty());
  }

  /** Call it once every region has durably taken the outcome. */
  void forget(long attempt) {
    forgotten.add(attempt);
  }

  /** If a delete is lost, a small row stays. */
  void deleteForgotten() {
    List<Long> attempts = new ArrayList<>();
    if (forgotten.drainTo(attempts) > 0) {
      table()
          .writeAll(
              attempts.stream()
                  .map(
                      one ->
                          Write.of(
                              Mutation.delete(Bytes.of(one))
                                  .durability(Durability.ASYNC_WAL)
                                  .build()))
                  .toList());
    }
  }

  private Table table() {
    return database.get().table(TableName.COMMITS).withTimeout(CommitSteps.TIMEOUT);
  }
}

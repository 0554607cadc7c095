package basalt.server.transaction;

import basalt.api.Bytes;
import basalt.api.Condition;
import basalt.api.Database;
import basalt.api.Durability;
import basalt.api.Mutation;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.storage.transaction.CommitPoint;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * The rows of {@link TableName#COMMITS}. The first outcome that is stored for an attempt stands.
 */
record Outcomes(Supplier<Database> database) {
  private static final String FAMILY = "c";
  private static final String COLUMN = "";

  /** It must outlast any pause of the node that made the attempt. */
  private static final Duration LIFE_OF_ABORT = Duration.ofDays(1);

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

  /** Call it once every region has durably taken the outcome. */
  @SuppressWarnings("FutureReturnValueIgnored") // If it is lost, a small row stays.
  void forget(long attempt) {
    table()
        .writeAsync(
            Write.of(Mutation.delete(Bytes.of(attempt)).durability(Durability.ASYNC_WAL).build()));
  }

  private Table table() {
    return database.get().table(TableName.COMMITS).withTimeout(CommitSteps.TIMEOUT);
  }
}

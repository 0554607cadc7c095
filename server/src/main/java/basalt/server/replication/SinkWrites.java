package basalt.server.replication;

import basalt.api.BasaltException;
import basalt.api.Cell;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.WriteResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Sends the writes of one of HBase's calls in batches of a bounded size. One thread at a time. */
final class SinkWrites {
  /** Below the minute for which HBase waits, so that it hears the cause. */
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  /** Of the heap. */
  static final long BATCH_BYTES = 1 << 20;

  private record Sent(TableName table, Write write, CompletableFuture<WriteResult> result) {}

  private final Database database;
  private final Map<TableName, List<Write>> waiting = new LinkedHashMap<>();
  private long bytes;

  SinkWrites(Database database) {
    this.database = database;
  }

  void add(TableName table, Write write) {
    waiting.computeIfAbsent(table, name -> new ArrayList<>()).add(write);
    for (Mutation mutation : write.mutations()) {
      bytes += mutation.row().length();
      for (Cell cell : mutation.cells()) {
        bytes += cell.heapBytes();
      }
    }
    if (bytes >= BATCH_BYTES) {
      flush();
    }
  }

  /** Waits for all, so that none is still on its way when HBase sends them again. */
  void flush() {
    List<Sent> sent = new ArrayList<>();
    waiting.forEach(
        (table, writes) -> {
          List<CompletableFuture<WriteResult>> results =
              database.table(table).withTimeout(TIMEOUT).writeAll(writes);
          for (int i = 0; i < writes.size(); i++) {
            sent.add(new Sent(table, writes.get(i), results.get(i)));
          }
        });
    waiting.clear();
    bytes = 0;
    BasaltException refusal = null;
    for (Sent one : sent) {
      try {
        BasaltException.await(one.result());
      } catch (BasaltException e) {
        refusal = refusal != null ? refusal : naming(one, e);
      }
    }
    if (refusal != null) {
      throw refusal;
    }
  }

  private static BasaltException naming(Sent sent, BasaltException cause) {
    return new BasaltException(
        cause.code(),
        "Basalt has not taken row '%s' of %s. %s"
            .formatted(
                sent.write().mutations().get(0).row().brief(), sent.table(), cause.getMessage()),
        cause);
  }
}

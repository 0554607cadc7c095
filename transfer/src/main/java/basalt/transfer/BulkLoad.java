package basalt.transfer;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.storage.bulk.PackedRows;
import basalt.storage.io.Encoder;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Sends sorted rows to their regions, which write them into store files. Only when all have theirs
 * is each told to attach them. Closing it before {@link #attach} discards everything.
 */
public final class BulkLoad implements AutoCloseable {
  /** A larger array would get a region of the heap to itself, which is slow. */
  private static final int CHUNK_BYTES = 384 << 10;

  private static final int ATTEMPTS = 5;

  /** One pass over sorted input. */
  public interface Pass<T> {
    T send(BulkLoad load) throws IOException;
  }

  /** One region's share, and a row by which to reach it. */
  private record Part(long id, KeyRange range, Bytes row) {}

  private final Table table;
  private final List<KeyRange> regions;
  private final Deque<Part> parts = new ArrayDeque<>();
  private final Encoder chunk = new Encoder();
  private CompletableFuture<Bytes> inFlight = CompletableFuture.completedFuture(Bytes.EMPTY);
  private int region;
  private long nextChunk;

  private BulkLoad(Database database, TableName name) {
    table = database.table(name).withTimeout(Duration.ofMinutes(10));
    regions =
        database.admin().regions(name).stream().map(location -> location.region().range()).toList();
  }

  /** Runs the pass and attaches what it sent; again if the table's regions changed meanwhile. */
  public static <T> T run(Database database, TableName table, Progress progress, Pass<T> pass)
      throws IOException {
    for (int attempt = 1; ; attempt++) {
      try (BulkLoad load = new BulkLoad(database, table)) {
        T result = pass.send(load);
        load.attach();
        return result;
      } catch (BasaltException e) {
        if (e.code() != ErrorCode.WRONG_REGION || attempt == ATTEMPTS) {
          throw e;
        }
        progress.note("Sending the rows again. " + e.getMessage());
      }
    }
  }

  /** Returns where to write the next row, or part of one, as {@link PackedRows}. */
  public Encoder next(Bytes row) {
    if (parts.isEmpty() || !parts.getLast().range().endsAfter(row)) {
      seal();
      while (!regions.get(region).endsAfter(row)) {
        region++;
      }
      parts.add(new Part(ThreadLocalRandom.current().nextLong(), regions.get(region), row));
      nextChunk = 0;
    } else if (chunk.size() >= CHUNK_BYTES) {
      sendChunk();
    }
    if (chunk.size() == 0) {
      chunk.putLong(parts.getLast().id());
      chunk.putVarint(nextChunk++);
    }
    return chunk;
  }

  private void attach() {
    seal();
    while (!parts.isEmpty()) {
      BasaltException.await(call(parts.getFirst(), PackedRows.ATTACH));
      parts.removeFirst();
    }
  }

  private void seal() {
    if (!parts.isEmpty()) {
      sendChunk();
      BasaltException.await(inFlight);
      BasaltException.await(call(parts.getLast(), PackedRows.SEAL));
    }
  }

  // One at a time, so that they arrive in order, while the next is being filled.
  private void sendChunk() {
    BasaltException.await(inFlight);
    inFlight =
        table.invoke(
            parts.getLast().row(), PackedRows.SERVICE, PackedRows.ADD, Bytes.wrap(chunk.toArray()));
    chunk.truncate(0);
  }

  private CompletableFuture<Bytes> call(Part part, String method) {
    return (method.equals(PackedRows.ABORT) ? table.withTimeout(Duration.ofSeconds(2)) : table)
        .invoke(
            part.row(),
            PackedRows.SERVICE,
            method,
            Encoder.encode(request -> request.putLong(part.id())));
  }

  /** A server that is not told discards its part when the lease ends. */
  @Override
  public void close() {
    parts.stream()
        .map(part -> call(part, PackedRows.ABORT).exceptionally(failure -> Bytes.EMPTY))
        .toList()
        .forEach(CompletableFuture::join);
  }
}

package basalt.server.data;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.storage.Threads;
import basalt.storage.bulk.PackedRows;
import basalt.storage.cell.StoredCell;
import basalt.storage.io.Decoder;
import basalt.storage.region.Attachment;
import basalt.storage.region.Region;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The server's side of {@link PackedRows#SERVICE}: the loads under way. Safe for many threads. */
final class BulkLoads implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(BulkLoads.class);
  private static final int MAX_OPEN = 16;

  /** A sealed load only holds files, and waits while the table's other regions are loaded. */
  private static final Duration SEALED_LEASE = Duration.ofHours(12);

  private static final Duration LEASE = Duration.ofMinutes(5);

  private enum Stage {
    ADDING,
    SEALED,
    ATTACHED
  }

  private static final class Load {
    final Region region;
    final Attachment attachment;
    final ReentrantLock lock = new ReentrantLock();
    long nextChunk;

    /** A chunk is answered at once, so that the next arrives while this one is written. */
    CompletableFuture<?> writing = CompletableFuture.completedFuture(true);

    volatile Stage stage = Stage.ADDING;
    volatile long usedNanos = System.nanoTime();

    Load(Region region) {
      this.region = region;
      this.attachment = region.startAttachment();
    }
  }

  private final Map<Long, Load> loads = new ConcurrentHashMap<>();
  private final ExecutorService writers = Executors.newCachedThreadPool(Threads.named("bulk"));

  /** Each call may be repeated. */
  void call(Region region, String method, Bytes request) throws IOException {
    Decoder in = new Decoder(request.array());
    long id = in.getLong();
    long chunk = method.equals(PackedRows.ADD) ? in.getVarint() : -1;
    Load load = chunk == 0 ? begin(id, region) : loads.get(id);
    if (load == null || load.region != region) {
      throw startOver();
    }
    load.lock.lock();
    try {
      if (loads.get(id) != load) {
        throw startOver();
      }
      run(load, method, chunk, in, id);
    } catch (IOException | RuntimeException e) {
      end(id, load);
      throw e;
    } finally {
      load.usedNanos = System.nanoTime();
      load.lock.unlock();
    }
  }

  private void run(Load load, String method, long chunk, Decoder in, long id) throws IOException {
    BasaltException.await(load.writing);
    switch (method) {
      case PackedRows.ADD -> {
        if (chunk > load.nextChunk) {
          throw startOver();
        }
        if (chunk == load.nextChunk) {
          load.nextChunk++;
          load.writing =
              CompletableFuture.runAsync(() -> write(new PackedRows(in), load.attachment), writers);
        }
      }
      case PackedRows.SEAL -> {
        load.attachment.seal();
        load.stage = load.stage == Stage.ADDING ? Stage.SEALED : load.stage;
      }
      case PackedRows.ATTACH -> {
        if (load.stage != Stage.ATTACHED) {
          load.attachment.attach();
          load.stage = Stage.ATTACHED;
          load.attachment.close();
        }
      }
      case PackedRows.ABORT -> end(id, load);
      default ->
          throw ErrorCode.UNSUPPORTED.exception(
              "A bulk load has no step '%s'.", Bytes.of(method).brief());
    }
  }

  private static void write(PackedRows rows, Attachment attachment) {
    try {
      for (StoredCell cell = rows.next(); cell != null; cell = rows.next()) {
        attachment.add(cell);
      }
    } catch (IndexOutOfBoundsException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception("A chunk of the bulk load is malformed.");
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
  }

  private synchronized Load begin(long id, Region region) {
    if (!loads.containsKey(id)
        && loads.values().stream().filter(load -> load.stage == Stage.ADDING).count() >= MAX_OPEN) {
      throw ErrorCode.OVERLOADED.exception(
          "%d bulk loads are under way, which is the limit.", MAX_OPEN);
    }
    return loads.computeIfAbsent(id, key -> new Load(region));
  }

  /** Ends the loads that were abandoned, or whose region has gone. */
  void expire() {
    loads.forEach(
        (id, load) -> {
          Duration lease = load.stage == Stage.SEALED ? SEALED_LEASE : LEASE;
          if ((!load.region.isOnline() || System.nanoTime() - load.usedNanos > lease.toNanos())
              && load.lock.tryLock()) {
            try {
              end(id, load);
            } finally {
              load.lock.unlock();
            }
          }
        });
  }

  private void end(long id, Load load) {
    load.writing.handle((done, failure) -> true).join();
    try {
      if (loads.remove(id, load) && load.stage != Stage.ATTACHED) {
        load.attachment.close();
      }
    } catch (IOException e) {
      LOG.warn("Cannot delete the files of a bulk load yet: {}", e.toString());
    }
  }

  private static BasaltException startOver() {
    return ErrorCode.WRONG_REGION.exception(
        "The bulk load is unknown: it failed, or its region has split, merged, moved or"
            + " restarted.");
  }

  @Override
  public void close() {
    loads.forEach(
        (id, load) -> {
          load.lock.lock();
          try {
            end(id, load);
          } finally {
            load.lock.unlock();
          }
        });
    writers.shutdown();
  }
}

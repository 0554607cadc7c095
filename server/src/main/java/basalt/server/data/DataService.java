package basalt.server.data;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.CellSink;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Nonce;
import basalt.api.RegionInfo;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.api.index.EntryPage;
import basalt.runtime.Clock;
import basalt.server.index.IndexService;
import basalt.server.index.IndexedWrites;
import basalt.storage.Engine;
import basalt.storage.Threads;
import basalt.storage.bulk.PackedRows;
import basalt.storage.cell.CellTally;
import basalt.storage.cell.WouldBlock;
import basalt.storage.log.Commit;
import basalt.storage.read.ListedRows;
import basalt.storage.read.RowReader;
import basalt.storage.read.Step;
import basalt.storage.read.Steps;
import basalt.storage.region.Region;
import basalt.storage.region.RegionRead;
import basalt.storage.region.Resumption;
import basalt.wire.data.DataPlane;
import basalt.wire.data.EndpointCall;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Runs gets, writes and scans on the regions of one node, and on {@code hbase:meta}. */
public final class DataService implements DataPlane, AutoCloseable {
  private static final Bytes META_NAME = RegionInfo.META.name();
  private static final Bytes META_ENCODED_NAME = Bytes.of(RegionInfo.META.encodedName());
  private static final int WORKERS = Math.max(8, 2 * Runtime.getRuntime().availableProcessors());
  private static final int MAX_ENDPOINT_THREADS = 512;
  private static final int MAX_WAITING_CALLS = 4096;
  private static final long EXPIRY_MILLIS = 250;
  private static final Duration MAX_WAIT_FOR_MEMORY = Duration.ofSeconds(20);

  /** Set in the id of each scanner that {@link #waitsForOthers}, and in no other. */
  private static final long WAITING_SCANNER = 1L << 62;

  /** Set in the id of each scanner that merges a salted table's buckets. */
  private static final long MERGING_SCANNER = 1L << 61;

  /** The stock client has given up by then, so a slow filter must not hold a worker longer. */
  private static final long MAX_GET_MILLIS = 60_000;

  private final Engine engine;
  private final RegionDirectory directory;
  private final Clock clock;
  private final DataLimits limits;
  private final Scanners scanners;
  private final Staging staging;
  private final IndexService indexes;
  private final TrafficSampler sampler;
  private final BulkLoads bulkLoads = new BulkLoads();
  private final ReplyMemory replyMemory;

  /** A waiting scan must not hold memory that the reads which it waits for need. */
  private final ReplyMemory waitingScansMemory;

  private final MergeTurns merges = new MergeTurns();
  private final ExecutorService readers = pool("reader");
  private final ExecutorService writers = pool("writer");
  private final ElasticPool endpoints =
      new ElasticPool("endpoint", WORKERS / 2, MAX_ENDPOINT_THREADS, false);
  private final ScheduledExecutorService expiry =
      Executors.newSingleThreadScheduledExecutor(Threads.named("leases"));

  public DataService(
      Engine engine,
      RegionDirectory directory,
      Staging staging,
      IndexService indexes,
      TrafficSampler sampler,
      Clock clock,
      DataLimits limits) {
    this.sampler = sampler;
    this.indexes = indexes;
    this.staging = staging;
    this.engine = engine;
    this.directory = directory;
    this.clock = clock;
    this.limits = limits;

    this.replyMemory = new ReplyMemory(engine.settings().maxRowBytes(), MAX_WAIT_FOR_MEMORY);
    this.waitingScansMemory = new ReplyMemory(engine.settings().maxRowBytes(), MAX_WAIT_FOR_MEMORY);
    this.scanners = new Scanners(limits, engine.settings().maxRowBytes());
    long maxPinnedBytes = engine.settings().memtableBytes() / 2;
    Threads.repeat(
        expiry, EXPIRY_MILLIS, () -> scanners.expire(() -> engine.pinnedBytes() > maxPinnedBytes));
    Threads.repeat(expiry, EXPIRY_MILLIS, sampler::tick);
    Threads.repeat(expiry, EXPIRY_MILLIS, bulkLoads::expire);
  }

  Staging staging() {
    return staging;
  }

  private static ExecutorService pool(String job) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            WORKERS,
            WORKERS,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(MAX_WAITING_CALLS),
            Threads.named(job));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  @Override
  public Executor readers() {
    return readers;
  }

  @Override
  public Executor writers() {
    return writers;
  }

  @Override
  public Executor endpoints() {
    return endpoints;
  }

  @Override
  public Executor endpoints(String service) {
    return service.equals(EntryPage.SERVICE) ? indexes.workers() : endpoints;
  }

  @Override
  public @Nullable Found get(Bytes region, Get get, @Nullable CellSink sink, boolean mayBlock) {
    try {
      return read(region, get, sink, mayBlock);
    } finally {
      // Also after a failure: to a node that has lost its regions, their files seem to be missing.
      directory.checkLease();
    }
  }

  private @Nullable Found read(Bytes region, Get get, @Nullable CellSink sink, boolean mayBlock) {
    if (isMeta(region)) {
      return mayBlock
          ? copyRow(
              readMeta(
                  Scan.of(new KeyRange(get.row(), get.row().successor())).select(get.selection())),
              sink,
              true)
          : null;
    }
    try {
      Region target = directory.find(region, mayBlock);
      try (RegionRead read = target.get(get, mayBlock)) {
        Found found = copyRow(read.reader(), sink, mayBlock);
        if (sampler.picks()) {
          sampler.add(target.info(), get.row(), false, found.bytes());
        }
        return found;
      }
    } catch (WouldBlock e) {
      return null;
    }
  }

  private Found copyRow(RowReader reader, @Nullable CellSink sink, boolean mayBlock) {
    long startMillis = mayBlock ? clock.millis() : 0;
    CellTally tally = new CellTally(sink == null ? cell -> {} : sink);
    try (ReplyMemory.Claim claim = replyMemory.claim(tally, 0, mayBlock)) {
      if (sink != null && claim.addRowFrom(reader, Long.MAX_VALUE)) {
        return new Found(tally.cells(), tally.bytes(), reader.blockBytes());
      }
      reader.beforeLoading(claim::expect);
      for (Step step = reader.advance();
          step == Step.CELL || step == Step.PAUSE;
          step = reader.advance()) {
        if (step == Step.CELL) {
          if (sink == null) {
            return new Found(1, 0, reader.blockBytes());
          }
          claim.addFrom(reader, Long.MAX_VALUE);
        } else if (clock.millis() - startMillis > MAX_GET_MILLIS) {
          throw ErrorCode.DEADLINE_EXCEEDED.exception(
              "A get of row '%s' took over %d ms. Scan the row, or simplify the filter.",
              reader.position().brief(), MAX_GET_MILLIS);
        }
      }
    }
    return new Found(tally.cells(), tally.bytes(), reader.blockBytes());
  }

  @Override
  public Writes startWrites() {
    Commit commit = new Commit();
    return new Writes() {
      private final Map<Bytes, BasaltException> refusing = new HashMap<>();
      private @Nullable IndexedWrites indexed;

      @Override
      public @Nullable WriteResult write(Bytes region, Write write, Nonce nonce, boolean mayBlock) {
        BasaltException earlier = refusing.isEmpty() ? null : refusing.get(region);
        if (earlier != null) {
          throw earlier;
        }
        try {
          Region target = findWritable(region, mayBlock);
          if (indexed == null && target.indexes().hasGlobal()) {
            indexed = indexes.startWrites(commit);
          }
          WriteResult result =
              indexed == null
                  ? target.write(write, nonce, commit, mayBlock)
                  : indexed.write(target, write, nonce, mayBlock);
          if (sampler.picks()) {
            sample(target, write);
          }
          return result;
        } catch (WouldBlock e) {
          return null;
        } catch (BasaltException e) {
          if (e.code().isRetriable()) {
            refusing.put(region, e);
          }
          throw e;
        }
      }

      @Override
      public void finish(Consumer<@Nullable BasaltException> callback) {
        if (indexed == null) {
          finishCommit(callback);
        } else {
          indexed.finish(
              failure ->
                  finishCommit(failure == null ? callback : later -> callback.accept(failure)));
        }
      }

      private void finishCommit(Consumer<@Nullable BasaltException> callback) {
        engine.finish(
            commit, failure -> callback.accept(failure == null ? leaseFailure() : failure));
      }
    };
  }

  private void sample(Region region, Write write) {
    if (!write.mutations().isEmpty()) {
      sampler.add(region.info(), write.mutations().get(0).row(), true, write.sizeBytes());
    }
  }

  private @Nullable BasaltException leaseFailure() {
    try {
      directory.checkLease();
      return null;
    } catch (BasaltException e) {
      return e;
    }
  }

  @Override
  public @Nullable Page openScan(
      Bytes regionName, Scan scan, PageLimits pageLimits, PageSink sink, boolean mayBlock) {
    Continuity continuity = pageLimits.continuity();
    if ((isMeta(regionName) || continuity.readPoint() > 0) && !mayBlock) {
      return null;
    }
    directory.checkLease();
    long id = scanners.newId();
    try {
      Region region = isMeta(regionName) ? null : directory.find(regionName, mayBlock);
      RegionRead read =
          region == null
              ? null
              : continuity.readPoint() > 0
                  ? region.resume(
                      scan, new Resumption(continuity.readPoint(), continuity.openRow()))
                  : region.scan(scan, mayBlock);
      Steps steps = read == null ? readMeta(scan) : read.reader();
      return scanners.open(
          new Scanner(id, steps, region, read, pageLimits, replyMemory),
          scanner -> readPage(scanner, pageLimits, sink, mayBlock));
    } catch (WouldBlock e) {
      return null;
    }
  }

  /**
   * Opens a scan whose steps may wait for other regions, or run users' code.
   *
   * @param region null for one that is not stored
   */
  public Page openWaitingScan(
      Supplier<Steps> steps, @Nullable Region region, PageLimits pageLimits, PageSink sink) {
    return open(WAITING_SCANNER, steps, region, pageLimits, sink);
  }

  Page openMergingScan(Supplier<Steps> steps, PageLimits pageLimits, PageSink sink) {
    return merges.run(() -> open(WAITING_SCANNER | MERGING_SCANNER, steps, null, pageLimits, sink));
  }

  private Page open(
      long kind,
      Supplier<Steps> steps,
      @Nullable Region region,
      PageLimits pageLimits,
      PageSink sink) {
    long id = scanners.newId() | kind;
    return scanners.open(
        new Scanner(id, steps.get(), region, null, pageLimits, waitingScansMemory),
        scanner -> readPage(scanner, pageLimits, sink, true));
  }

  @Override
  public boolean waitsForOthers(long scannerId) {
    return (scannerId & WAITING_SCANNER) != 0;
  }

  @Override
  public Page nextPage(long scannerId, long callNumber, PageLimits pageLimits, PageSink sink) {
    Supplier<Page> read =
        () ->
            scanners.read(
                scannerId, callNumber, scanner -> readPage(scanner, pageLimits, sink, true));
    // It stays idle until its turn, so what it holds is counted and can be taken from it.
    return (scannerId & MERGING_SCANNER) != 0 ? merges.run(read) : read.get();
  }

  private Page readPage(Scanner scanner, PageLimits pageLimits, PageSink sink, boolean mayBlock) {
    try {
      Page page = scanner.nextPage(pageLimits, sink, mayBlock);
      if (sampler.picks()) {
        scanner.addLastPageTo(sampler);
      }
      return page;
    } finally {
      directory.checkLease();
    }
  }

  @Override
  public void renewScan(long scannerId, long callNumber) {
    scanners.renew(scannerId, callNumber);
  }

  @Override
  public void closeScan(long scannerId) {
    scanners.close(scannerId);
  }

  @Override
  public int scanLeaseMillis() {
    return limits.scanLeaseMillis();
  }

  @Override
  public Bytes invoke(Bytes region, EndpointCall call) {
    String service = call.service();
    try {
      if (isMeta(region) && !service.equals(PackedRows.SERVICE)) {
        return directory.callMaster(call);
      }
      if (!service.equals(PackedRows.SERVICE)) {
        return callEndpoint(region, call);
      }
      bulkLoads.call(findWritable(region, true), call.method(), call.request());
      directory.checkLease();
      return Bytes.EMPTY;
    } catch (IndexOutOfBoundsException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception("The request to %s is malformed.", service);
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
  }

  private Bytes callEndpoint(Bytes region, EndpointCall call) {

    try {
      Region target = directory.find(region, true);
      return call.service().equals(EntryPage.SERVICE)
          ? indexes.answer(target, call)
          : directory.callEndpoint(target, call);
    } finally {
      directory.checkLease();
    }
  }

  @Override
  public boolean loadFiles(Bytes region, StagedFiles files) {
    boolean loaded = staging.load(findWritable(region, true), files);
    directory.checkLease();
    return loaded;
  }

  private Region findWritable(Bytes region, boolean mayBlock) {
    if (isMeta(region)) {
      throw ErrorCode.READ_ONLY.exception(
          "hbase:meta is read only: it shows the catalog, which only admin calls change.");
    }
    directory.checkLease();
    return directory.find(region, mayBlock);
  }

  public static boolean isMeta(Bytes region) {
    return region.equals(META_NAME) || region.equals(META_ENCODED_NAME);
  }

  private RowReader readMeta(Scan scan) {
    return readMeta(scan, key -> true);
  }

  /** Reads {@code hbase:meta} as if it had only the rows whose keys pass the test. */
  public RowReader readMeta(Scan scan, Predicate<Bytes> isShown) {
    Iterator<Row> rows = directory.metaRows(scan.range(), scan.reversed());
    return ListedRows.read(
        StreamSupport.stream(Spliterators.spliteratorUnknownSize(rows, Spliterator.ORDERED), false)
            .filter(row -> isShown.test(row.key()))
            .iterator(),
        directory.metaSchema(),
        scan.selection(),
        scan.reversed(),
        clock.millis());
  }

  @Override
  public void close() {
    List.of(readers, writers, expiry).forEach(ExecutorService::shutdown);
    endpoints.close();
    scanners.closeAll();
    bulkLoads.close();
  }
}

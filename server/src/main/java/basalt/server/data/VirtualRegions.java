package basalt.server.data;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.CellSink;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Nonce;
import basalt.api.RegionInfo;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.server.extension.EndpointCalls;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import basalt.storage.read.Steps;
import basalt.wire.data.DataPlane;
import basalt.wire.data.EndpointCall;
import basalt.wire.data.Endpoints;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Answers for the one region that a stock client sees of a salted table, by calling the real ones
 * as Basalt's own client does. Any node can, and keeps nothing but open scans.
 */
public final class VirtualRegions extends ForwardingPlane implements AutoCloseable {
  /** Set in the ids of these scanners, and in no others. */
  private static final long SCANNER_MARK = 1L << 62;

  /** Has a region take its own rows out of staged files. */
  private static final String LOAD_SERVICE = "BasaltStagedFiles";

  /** Well below the stock client's own, so that no write lands after its caller has moved on. */
  private static final Duration WRITE_TIMEOUT = Duration.ofSeconds(10);

  private static final Duration LOAD_TIMEOUT = Duration.ofHours(1);

  private final Supplier<Database> database;
  private final EndpointCalls endpoints;
  private final Staging staging;
  private final ReplyMemory memory;
  private final Scanners scanners;

  /** Takes the plane that it passes other regions to, which is {@code data} or ends in it. */
  public VirtualRegions(
      DataPlane next, DataService data, Supplier<Database> database, EndpointCalls endpoints) {
    super(next);
    this.database = database;
    this.endpoints = endpoints;
    staging = data.staging();
    memory = data.replyMemory();
    scanners = data.newScanners(SCANNER_MARK);
  }

  @Override
  public boolean waitsForOthers(Bytes region) {
    return RegionInfo.isVirtual(region) || next.waitsForOthers(region);
  }

  @Override
  public boolean waitsForOthers(long scannerId) {
    return isOwn(scannerId) || next.waitsForOthers(scannerId);
  }

  private static boolean isOwn(long scannerId) {
    return (scannerId & SCANNER_MARK) != 0;
  }

  private Table tableOf(Bytes region) {
    return database.get().table(RegionInfo.tableOf(region));
  }

  /** When this node gives up on a region, the stock client's own retries should go on. */
  private static <T> T relay(Supplier<T> call) {
    try {
      return call.get();
    } catch (BasaltException e) {
      if (e.getCause() instanceof BasaltException cause && cause.code().isRetriable()) {
        throw new BasaltException(ErrorCode.UNAVAILABLE, e.getMessage(), e);
      }
      throw e;
    }
  }

  @Override
  public @Nullable Found get(Bytes region, Get get, @Nullable CellSink sink, boolean mayBlock) {
    if (!RegionInfo.isVirtual(region)) {
      return next.get(region, get, sink, mayBlock);
    }
    return mayBlock ? copy(relay(() -> tableOf(region).get(get)).cells(), sink) : null;
  }

  @Override
  public Writes startWrites() {
    return new RelayedWrites(next.startWrites());
  }

  @Override
  public @Nullable Page openScan(
      Bytes region, Scan scan, PageLimits limits, PageSink sink, boolean mayBlock) {
    if (!RegionInfo.isVirtual(region)) {
      return next.openScan(region, scan, limits, sink, mayBlock);
    }
    if (!mayBlock) {
      return null;
    }
    long id = scanners.newId();
    Steps rows =
        new TableSteps(
            tableOf(region),
            scan.withLimit(limits.rows()),
            limits.cellsPerResult() != Integer.MAX_VALUE);
    return scanners.open(
        new Scanner(id, rows, null, null, limits, memory),
        scanner -> relay(() -> scanner.nextPage(limits, sink, true)));
  }

  @Override
  public Page nextPage(long scannerId, long callNumber, PageLimits limits, PageSink sink) {
    return isOwn(scannerId)
        ? scanners.read(
            scannerId, callNumber, scanner -> relay(() -> scanner.nextPage(limits, sink, true)))
        : next.nextPage(scannerId, callNumber, limits, sink);
  }

  @Override
  public void renewScan(long scannerId, long callNumber) {
    if (isOwn(scannerId)) {
      scanners.renew(scannerId, callNumber);
    } else {
      next.renewScan(scannerId, callNumber);
    }
  }

  @Override
  public void closeScan(long scannerId) {
    if (isOwn(scannerId)) {
      scanners.close(scannerId);
    } else {
      next.closeScan(scannerId);
    }
  }

  @Override
  public Bytes invoke(Bytes region, EndpointCall call) {
    if (!RegionInfo.isVirtual(region)) {
      return call.service().equals(LOAD_SERVICE)
          ? loadShare(region, call)
          : next.invoke(region, call);
    }
    Table table = tableOf(region);
    return relay(
        () ->
            call.service().equals(Endpoints.MULTI_ROW_SERVICE)
                ? BasaltException.await(
                    table
                        .withTimeout(WRITE_TIMEOUT)
                        .invoke(
                            call.range().start(), call.service(), call.method(), call.request()))
                : endpoints.runOnTable(table, call));
  }

  /** Every region reads all the files, since any of them may have rows of every bucket. */
  @Override
  public boolean loadFiles(Bytes region, StagedFiles files) {
    if (!RegionInfo.isVirtual(region)) {
      return next.loadFiles(region, files);
    }
    Bytes request =
        Encoder.encode(
            out -> {
              out.putText(files.token());
              out.putList(
                  files.files(),
                  file -> {
                    out.putText(file.location());
                    out.putBytes(file.family());
                  });
            });
    Table table = tableOf(region).withTimeout(LOAD_TIMEOUT);
    return staging.loadOnce(
        region,
        files,
        () -> BasaltException.await(table.invokeAll(KeyRange.ALL, LOAD_SERVICE, "Load", request)));
  }

  private Bytes loadShare(Bytes region, EndpointCall call) {
    StagedFiles files;
    try {
      Decoder in = new Decoder(call.request().array());
      files =
          new StagedFiles(
              in.getText(),
              in.getList(() -> new StagedFile(in.getText(), in.getBytes())),
              true,
              Optional.of(call.range()));
    } catch (IndexOutOfBoundsException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception("The request to %s is malformed.", LOAD_SERVICE);
    }
    next.loadFiles(region, files);
    return Bytes.EMPTY;
  }

  @Override
  public void close() {
    scanners.closeAll();
  }

  /** Each write keeps its caller's nonce, so that a repeat is known wherever it comes in. */
  private final class RelayedWrites implements Writes {
    private final Writes others;
    private @Nullable Run run;

    /** Writes that go on together, once the result of one is needed. */
    private final class Run {
      final Bytes region;
      final List<Write> writes = new ArrayList<>();
      final List<Nonce> nonces = new ArrayList<>();
      List<CompletableFuture<WriteResult>> results = List.of();

      Run(Bytes region) {
        this.region = region;
      }

      WriteResult resultAt(int index) {
        if (results.isEmpty()) {
          results = tableOf(region).withTimeout(WRITE_TIMEOUT).writeAll(writes, nonces);
        }
        return relay(() -> BasaltException.await(results.get(index)));
      }
    }

    RelayedWrites(Writes others) {
      this.others = others;
    }

    @Override
    public @Nullable WriteResult write(Bytes region, Write write, Nonce nonce, boolean mayBlock) {
      if (!RegionInfo.isVirtual(region)) {
        return others.write(region, write, nonce, mayBlock);
      }
      return mayBlock ? queue(region, write, nonce).get() : null;
    }

    @Override
    public Supplier<WriteResult> queue(Bytes region, Write write, Nonce nonce) {
      if (!RegionInfo.isVirtual(region)) {
        return others.queue(region, write, nonce);
      }
      Run current =
          run != null && run.results.isEmpty() && run.region.equals(region) ? run : new Run(region);
      run = current;
      int index = current.writes.size();
      current.writes.add(write);
      current.nonces.add(
          nonce.id() != 0 || write.isSafeToRepeat()
              ? nonce
              : new Nonce(nonce.group(), ThreadLocalRandom.current().nextLong() | 1));
      return () -> current.resultAt(index);
    }

    @Override
    public void finish(Consumer<@Nullable BasaltException> callback) {
      others.finish(callback);
    }
  }
}

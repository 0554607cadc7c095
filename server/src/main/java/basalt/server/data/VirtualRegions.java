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
import basalt.wire.data.DataPlane;
import basalt.wire.data.EndpointCall;
import basalt.wire.data.Endpoints;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Answers for the one region that a stock client sees of a salted table, by calling the real ones
 * as Basalt's own client does. Any node can, and keeps nothing but open scans.
 */
public final class VirtualRegions extends ForwardingPlane {
  /** Has a region take its own rows out of staged files. */
  public static final String LOAD_SERVICE = "BasaltStagedFiles";

  /** Well below the stock client's own, so that no write lands after its caller has moved on. */
  private static final Duration WRITE_TIMEOUT = Duration.ofSeconds(10);

  private static final Duration LOAD_TIMEOUT = Duration.ofHours(1);

  private final Supplier<Database> database;
  private final EndpointCalls endpoints;
  private final DataService data;

  /** Apart from those of scans, which an endpoint would keep waiting for long. */
  private final MergeTurns endpointMerges = new MergeTurns();

  /** Takes the plane that it passes other regions to, which is {@code data} or ends in it. */
  public VirtualRegions(
      DataPlane next, DataService data, Supplier<Database> database, EndpointCalls endpoints) {
    super(next);
    this.database = database;
    this.endpoints = endpoints;
    this.data = data;
  }

  @Override
  public boolean waitsForOthers(Bytes region) {
    return RegionInfo.isVirtual(region) || next.waitsForOthers(region);
  }

  private Table tableOf(Bytes region) {
    return database.get().table(RegionInfo.tableOf(region));
  }

  /** When this node gives up on a region, the stock client's own retries should go on. */
  static BasaltException forCaller(BasaltException failure) {
    return failure.getCause() instanceof BasaltException cause && cause.code().isRetriable()
        ? new BasaltException(ErrorCode.UNAVAILABLE, failure.getMessage(), failure)
        : failure;
  }

  private static <T> T relay(Supplier<T> call) {
    try {
      return call.get();
    } catch (BasaltException e) {
      throw forCaller(e);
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
    boolean isBatched = limits.cellsPerResult() != Integer.MAX_VALUE;
    return data.openMergingScan(
        () -> new TableSteps(tableOf(region), scan.withLimit(limits.rows()), isBatched),
        limits,
        sink);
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
                : endpointMerges.run(() -> endpoints.runOnTable(table, call)));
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
    return data.staging()
        .loadOnce(
            region,
            files,
            () ->
                BasaltException.await(
                    table.invokeAll(KeyRange.ALL, LOAD_SERVICE, "Load", request)));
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

  /** Each write keeps its caller's nonce, so that a repeat is known wherever it comes in. */
  private final class RelayedWrites extends BatchingWrites {
    RelayedWrites(Writes others) {
      super(others);
    }

    @Override
    protected boolean takes(Bytes region) {
      return RegionInfo.isVirtual(region);
    }

    @Override
    protected List<Supplier<WriteResult>> perform(
        Bytes region, List<Write> writes, List<Nonce> given) {
      List<Nonce> nonces =
          IntStream.range(0, writes.size())
              .mapToObj(
                  i ->
                      given.get(i).id() != 0 || writes.get(i).isSafeToRepeat()
                          ? given.get(i)
                          : new Nonce(
                              given.get(i).group(), ThreadLocalRandom.current().nextLong() | 1))
              .toList();
      return tableOf(region).withTimeout(WRITE_TIMEOUT).writeAll(writes, nonces).stream()
          .<Supplier<WriteResult>>map(result -> () -> relay(() -> BasaltException.await(result)))
          .toList();
    }
  }
}

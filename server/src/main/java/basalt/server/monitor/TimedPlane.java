package basalt.server.monitor;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.CellSink;
import basalt.api.Get;
import basalt.api.Nonce;
import basalt.api.Scan;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.api.admin.NodeStatus;
import basalt.server.data.ForwardingPlane;
import basalt.wire.data.DataPlane;
import basalt.wire.data.EndpointCall;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Times every request. An attempt that would have blocked is none: it is made again. */
public final class TimedPlane extends ForwardingPlane {
  /** Scanners that are never closed leave their entry behind, until a later one takes its slot. */
  private static final int SCAN_SLOTS = 4096;

  private record OpenScan(long id, Bytes region, Bytes startRow) {}

  private final RequestTimes times;
  private final AtomicReferenceArray<@Nullable OpenScan> scans =
      new AtomicReferenceArray<>(SCAN_SLOTS);

  public TimedPlane(DataPlane next, RequestTimes times) {
    super(next);
    this.times = times;
  }

  @Override
  public @Nullable Found get(Bytes region, Get get, @Nullable CellSink sink, boolean mayBlock) {
    long startNanos = System.nanoTime();
    boolean hasEnded = true;
    try {
      Found found = next.get(region, get, sink, mayBlock);
      hasEnded = found != null;
      return found;
    } finally {
      if (hasEnded) {
        times.add(NodeStatus.Operation.GET, region, get.row(), 1, startNanos);
      }
    }
  }

  @Override
  public Writes startWrites() {
    return new TimedWrites(next.startWrites());
  }

  private final class TimedWrites implements Writes {
    private final long startNanos = System.nanoTime();
    private final Writes writes;
    private Bytes firstRegion = Bytes.EMPTY;
    private Bytes firstRow = Bytes.EMPTY;
    private int count;

    TimedWrites(Writes writes) {
      this.writes = writes;
    }

    @Override
    public @Nullable WriteResult write(Bytes region, Write write, Nonce nonce, boolean mayBlock) {
      WriteResult result = writes.write(region, write, nonce, mayBlock);
      if (result != null) {
        count(region, write);
      }
      return result;
    }

    @Override
    public Supplier<WriteResult> queue(Bytes region, Write write, Nonce nonce) {
      count(region, write);
      return writes.queue(region, write, nonce);
    }

    private void count(Bytes region, Write write) {
      if (count++ == 0 && !write.mutations().isEmpty()) {
        firstRegion = region;
        firstRow = write.mutations().get(0).row();
      }
    }

    @Override
    public void finish(Consumer<@Nullable BasaltException> callback) {
      writes.finish(
          failure -> {
            if (count > 0) {
              times.add(NodeStatus.Operation.WRITE, firstRegion, firstRow, count, startNanos);
            }
            callback.accept(failure);
          });
    }
  }

  @Override
  public @Nullable Page openScan(
      Bytes region, Scan scan, PageLimits limits, PageSink sink, boolean mayBlock) {
    long startNanos = System.nanoTime();
    Page page = next.openScan(region, scan, limits, sink, mayBlock);
    if (page != null) {
      times.add(NodeStatus.Operation.SCAN, region, scan.range().start(), 1, startNanos);
      if (page.end().leavesScannerOpen()) {
        scans.set(
            slotOf(page.scannerId()), new OpenScan(page.scannerId(), region, scan.range().start()));
      }
    }
    return page;
  }

  @Override
  public Page nextPage(long scannerId, long callNumber, PageLimits limits, PageSink sink) {
    long startNanos = System.nanoTime();
    Page page = next.nextPage(scannerId, callNumber, limits, sink);
    OpenScan known = scans.get(slotOf(scannerId));
    OpenScan scan =
        known != null && known.id() == scannerId
            ? known
            : new OpenScan(scannerId, Bytes.EMPTY, Bytes.EMPTY);
    times.add(NodeStatus.Operation.SCAN, scan.region(), scan.startRow(), 1, startNanos);
    return page;
  }

  private static int slotOf(long scannerId) {
    return Math.floorMod(scannerId, SCAN_SLOTS);
  }

  @Override
  public Bytes invoke(Bytes region, EndpointCall call) {
    long startNanos = System.nanoTime();
    try {
      return next.invoke(region, call);
    } finally {
      times.add(NodeStatus.Operation.ENDPOINT, region, Bytes.EMPTY, 1, startNanos);
    }
  }
}

package basalt.server.data;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellSink;
import basalt.api.CellView;
import basalt.api.Get;
import basalt.api.Scan;
import basalt.storage.cell.CellTally;
import basalt.wire.data.DataPlane;
import basalt.wire.data.EndpointCall;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Passes every call on, so that a subclass need only have those that it changes. */
public abstract class ForwardingPlane implements DataPlane {
  protected final DataPlane next;

  protected ForwardingPlane(DataPlane next) {
    this.next = next;
  }

  @Override
  public Executor readers() {
    return next.readers();
  }

  @Override
  public Executor writers() {
    return next.writers();
  }

  @Override
  public Executor endpoints() {
    return next.endpoints();
  }

  @Override
  public Executor endpoints(String service) {
    return next.endpoints(service);
  }

  @Override
  public boolean waitsForOthers(Bytes region) {
    return next.waitsForOthers(region);
  }

  @Override
  public boolean waitsForOthers(long scannerId) {
    return next.waitsForOthers(scannerId);
  }

  @Override
  public @Nullable Found get(Bytes region, Get get, @Nullable CellSink sink, boolean mayBlock) {
    return next.get(region, get, sink, mayBlock);
  }

  @Override
  public Writes startWrites() {
    return next.startWrites();
  }

  @Override
  public @Nullable Page openScan(
      Bytes region, Scan scan, PageLimits limits, PageSink sink, boolean mayBlock) {
    return next.openScan(region, scan, limits, sink, mayBlock);
  }

  @Override
  public Page nextPage(long scannerId, long callNumber, PageLimits limits, PageSink sink) {
    return next.nextPage(scannerId, callNumber, limits, sink);
  }

  @Override
  public void renewScan(long scannerId, long callNumber) {
    next.renewScan(scannerId, callNumber);
  }

  @Override
  public void closeScan(long scannerId) {
    next.closeScan(scannerId);
  }

  @Override
  public int scanLeaseMillis() {
    return next.scanLeaseMillis();
  }

  @Override
  public Bytes invoke(Bytes region, EndpointCall call) {
    return next.invoke(region, call);
  }

  @Override
  public boolean loadFiles(Bytes region, StagedFiles files) {
    return next.loadFiles(region, files);
  }

  /** Answers a get from cells that are at hand. */
  protected static Found copy(List<Cell> cells, @Nullable CellSink sink) {
    CellView view = new CellView();
    CellTally tally = new CellTally(sink == null ? ignored -> {} : sink);
    for (Cell cell : cells) {
      view.pointAt(cell);
      tally.add(view);
    }
    return new Found(tally.cells(), tally.bytes(), 0);
  }
}

package basalt.server.security;

import basalt.api.Bytes;
import basalt.api.CellSink;
import basalt.api.CellView;
import basalt.api.Get;
import basalt.api.RegionInfo;
import basalt.api.Scan;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.access.Quota;
import basalt.server.data.ForwardingPlane;
import basalt.server.node.HostedRegions;
import basalt.server.security.Throttles.Allowance;
import basalt.storage.bulk.PackedRows;
import basalt.wire.data.DataPlane;
import basalt.wire.data.EndpointCall;
import basalt.wire.data.Endpoints;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Holds one user to the quotas. A get, a write, a page of a scan and a call to an endpoint each
 * count as one request. While the database has no quota, it only passes calls on.
 */
public final class ThrottledPlane extends ForwardingPlane {
  private final HostedRegions hosted;
  private final Throttles throttles;
  private final String user;
  private final ScanNotes<Bytes> scannedRegions;
  private volatile Known known = new Known(List.of(), Map.of());

  private record Known(List<Quota> quotas, Map<TableName, List<Allowance>> byTable) {}

  public ThrottledPlane(DataPlane next, HostedRegions hosted, Throttles throttles, String user) {
    super(next);
    this.hosted = hosted;
    this.throttles = throttles;
    this.user = user;
    this.scannedRegions = new ScanNotes<>(next.scanLeaseMillis());
  }

  private boolean isIdle() {
    return hosted.quotas().isEmpty();
  }

  @SuppressWarnings("ReferenceEquality") // A node keeps one object for as long as the policy holds.
  private List<Allowance> allowancesOf(Bytes region) {
    List<Quota> quotas = hosted.quotas();
    Known current = known.quotas() == quotas ? known : new Known(quotas, new ConcurrentHashMap<>());
    known = current;
    if (RegionInfo.isVirtual(region) && hosted.schemaOf(RegionInfo.tableOf(region)).isEmpty()) {
      // It is not remembered, since the caller may have made the name up.
      return throttles.of(quotas, user, RegionInfo.tableOf(region));
    }
    return (RegionInfo.isVirtual(region)
            ? Optional.of(RegionInfo.tableOf(region))
            : hosted.find(region).map(RegionInfo::table))
        .map(
            table ->
                current
                    .byTable()
                    .computeIfAbsent(table, absent -> throttles.of(quotas, user, table)))
        .orElse(List.of());
  }

  private List<Allowance> admit(Bytes region, boolean isWrite) {
    List<Allowance> allowances = allowancesOf(region);
    allowances.forEach(allowance -> allowance.admit(isWrite));
    return allowances;
  }

  private static void charge(List<Allowance> allowances, boolean isWrite, long bytes) {
    allowances.forEach(allowance -> allowance.charge(isWrite, bytes));
  }

  @Override
  public @Nullable Found get(Bytes region, Get get, @Nullable CellSink sink, boolean mayBlock) {
    if (isIdle()) {
      return next.get(region, get, sink, mayBlock);
    }
    List<Allowance> allowances = admit(region, false);
    CountingSink counted = sink == null ? null : new CountingSink(sink);
    Found found = next.get(region, get, counted, mayBlock);
    if (found != null) {
      charge(allowances, false, counted == null ? 0 : counted.bytes);
    }
    return found;
  }

  @Override
  public Writes startWrites() {
    return isIdle()
        ? next.startWrites()
        : new VettedWrites(next.startWrites()) {
          @Override
          boolean vet(Bytes region, Write write, boolean mayBlock) {
            admit(region, true);
            return true;
          }

          @Override
          void passed(Bytes region, Write write) {
            charge(allowancesOf(region), true, write.sizeBytes());
          }
        };
  }

  @Override
  public @Nullable Page openScan(
      Bytes region, Scan scan, PageLimits limits, PageSink sink, boolean mayBlock) {
    if (isIdle()) {
      return next.openScan(region, scan, limits, sink, mayBlock);
    }
    List<Allowance> allowances = admit(region, false);
    CountingSink counted = new CountingSink(sink);
    Page page = next.openScan(region, scan, limits, counted, mayBlock);
    if (page == null) {
      return null;
    }
    charge(allowances, false, counted.bytes);
    return scannedRegions.follow(page, region);
  }

  @Override
  public Page nextPage(long scannerId, long callNumber, PageLimits limits, PageSink sink) {
    Bytes region = isIdle() ? null : scannedRegions.find(scannerId).orElse(null);
    if (region == null) {
      return next.nextPage(scannerId, callNumber, limits, sink);
    }
    List<Allowance> allowances = admit(region, false);
    CountingSink counted = new CountingSink(sink);
    Page page = next.nextPage(scannerId, callNumber, limits, counted);
    charge(allowances, false, counted.bytes);
    return scannedRegions.follow(page, region);
  }

  @Override
  public void closeScan(long scannerId) {
    scannedRegions.forget(scannerId);
    next.closeScan(scannerId);
  }

  @Override
  public Bytes invoke(Bytes region, EndpointCall call) {
    if (isIdle()) {
      return next.invoke(region, call);
    }
    boolean isWrite =
        call.service().equals(PackedRows.SERVICE)
            || call.service().equals(Endpoints.MULTI_ROW_SERVICE);
    List<Allowance> allowances = admit(region, isWrite);
    Bytes response = next.invoke(region, call);
    charge(allowances, isWrite, (isWrite ? call.request() : response).length());
    return response;
  }

  private static final class CountingSink implements PageSink {
    private final CellSink next;
    private long bytes;

    CountingSink(CellSink next) {
      this.next = next;
    }

    @Override
    public void add(CellView cell) {
      bytes += (long) cell.rowLength + cell.qualifierLength + cell.valueLength;
      next.add(cell);
    }

    @Override
    public void endResult(int cells, boolean rowGoesOn) {
      if (next instanceof PageSink page) {
        page.endResult(cells, rowGoesOn);
      }
    }
  }
}

package basalt.server.security;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.CellSink;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.RegionInfo;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.access.Action;
import basalt.api.access.Scope;
import basalt.api.index.EntryPage;
import basalt.api.index.IndexDefinition;
import basalt.api.schema.SqlOption;
import basalt.api.schema.TableSchema;
import basalt.server.data.DataService;
import basalt.server.data.VirtualRegions;
import basalt.server.node.HostedRegions;
import basalt.storage.bulk.PackedRows;
import basalt.storage.bulk.SalvageSteps;
import basalt.storage.bulk.SnapshotImage;
import basalt.storage.cell.WouldBlock;
import basalt.wire.admin.MetaRows;
import basalt.wire.data.DataPlane;
import basalt.wire.data.EndpointCall;
import basalt.wire.data.Endpoints;
import java.nio.BufferUnderflowException;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The reads and writes of one user. It does not extend {@code ForwardingPlane}, so that a call
 * which is added to {@link DataPlane} cannot pass without a rule.
 */
public final class GuardedPlane implements DataPlane {
  private final DataPlane next;
  private final HostedRegions hosted;
  private final GuardedMeta meta;
  private final Rights rights;
  private final Supplier<Database> database;

  /** For each scanner, the test of whether it still reads only what the user may. */
  private final ScanNotes<BooleanSupplier> scans;

  /**
   * Guards a plane that ends in {@code data}.
   *
   * @param database acts as the same user
   */
  public GuardedPlane(
      DataPlane next,
      DataService data,
      HostedRegions hosted,
      Rights rights,
      Supplier<Database> database) {
    this.next = next;
    this.hosted = hosted;
    this.rights = rights;
    this.database = database;
    this.meta = new GuardedMeta(data, rights);
    this.scans = new ScanNotes<>(next.scanLeaseMillis());
  }

  /** Returns null if it would have to wait to learn the region's table. */
  private @Nullable ColumnRules rulesOf(Bytes region, boolean mayBlock) {
    if (DataService.isMeta(region)) {
      return new ColumnRules(rights, MetaRows.SCHEMA);
    }
    if (RegionInfo.isVirtual(region)) {
      TableName table = RegionInfo.tableOf(region);
      TableSchema known = hosted.schemaOf(table).orElse(null);
      return known != null
          ? new ColumnRules(rights, known)
          : mayBlock ? new ColumnRules(rights, database.get().admin().table(table).schema()) : null;
    }
    try {
      return new ColumnRules(rights, hosted.serving(region, mayBlock).spec().schema());
    } catch (WouldBlock e) {
      return null;
    }
  }

  private ColumnRules rulesOf(Bytes region) {
    return requireNonNull(rulesOf(region, true));
  }

  @Override
  public @Nullable Found get(Bytes region, Get get, @Nullable CellSink sink, boolean mayBlock) {
    if (DataService.isMeta(region)) {
      return meta.admitsGet(get.row()) ? next.get(region, get, sink, mayBlock) : new Found(0, 0, 0);
    }
    ColumnRules rules = rulesOf(region, mayBlock);
    return rules == null
        ? null
        : next.get(region, new Get(get.row(), rules.readable(get.selection())), sink, mayBlock);
  }

  @Override
  public Writes startWrites() {
    return new VettedWrites(next.startWrites()) {
      @Override
      boolean vet(Bytes region, Write write, boolean mayBlock) {
        ColumnRules rules = rulesOf(region, mayBlock);
        if (rules != null) {
          rules.checkWrite(write);
        }
        return rules != null;
      }
    };
  }

  @Override
  public @Nullable Page openScan(
      Bytes region, Scan scan, PageLimits limits, PageSink sink, boolean mayBlock) {
    if (DataService.isMeta(region)) {
      return mayBlock ? scans.follow(meta.openScan(scan, limits, sink), () -> true) : null;
    }
    ColumnRules rules = rulesOf(region, mayBlock);
    if (rules == null) {
      return null;
    }
    Selection readable = rules.readable(scan.selection());
    Page page = next.openScan(region, scan.select(readable), limits, sink, mayBlock);
    return page == null
        ? null
        : scans.follow(
            page, () -> rules.readable(scan.selection()).columns().equals(readable.columns()));
  }

  /** Another user's scanner is as unknown as one that has expired. */
  private BooleanSupplier requireOwn(long scannerId) {
    BooleanSupplier isStillRight = scans.find(scannerId).orElseThrow(() -> expired(scannerId));
    boolean mayGoOn = false;
    try {
      mayGoOn = isStillRight.getAsBoolean();
    } finally {
      if (!mayGoOn) {
        closeScan(scannerId);
      }
    }
    if (!mayGoOn) {
      throw expired(scannerId);
    }
    return isStillRight;
  }

  private static BasaltException expired(long scannerId) {
    return ErrorCode.SCANNER_EXPIRED.exception(
        "Scanner %d is unknown. It was closed, or its user's rights have changed.", scannerId);
  }

  @Override
  public Page nextPage(long scannerId, long callNumber, PageLimits limits, PageSink sink) {
    BooleanSupplier note = requireOwn(scannerId);
    return scans.follow(next.nextPage(scannerId, callNumber, limits, sink), note);
  }

  @Override
  public void renewScan(long scannerId, long callNumber) {
    scans.keep(scannerId, requireOwn(scannerId));
    next.renewScan(scannerId, callNumber);
  }

  @Override
  public void closeScan(long scannerId) {
    if (scans.forget(scannerId)) {
      next.closeScan(scannerId);
    }
  }

  @Override
  public Bytes invoke(Bytes region, EndpointCall call) {
    String what = "call " + Bytes.of(call.service() + "." + call.method()).brief();
    if (DataService.isMeta(region)) {
      // Its endpoints copy any store file out and any snapshot in, and give up on any data.
      Supplier<Bytes> backup = () -> next.invoke(region, call);
      if (call.method().equals(SnapshotImage.DESCRIBE)
          || call.method().equals(SnapshotImage.FINISH)
          || call.method().equals(SalvageSteps.ACCEPT)) {
        return rights.perform(what, Scope.GLOBAL, backup, Action.ADMIN);
      }
      rights.require(what, Scope.GLOBAL, Action.ADMIN);
      return backup.get();
    }
    ColumnRules rules = rulesOf(region);
    TableName table = rules.schema().name();
    if (IndexDefinition.isIndexTable(table)) {
      throw rights.deny(what, "being a node");
    }
    switch (call.service()) {
      case PackedRows.SERVICE -> rights.require("bulk load", Scope.of(table), Action.WRITE);
      case VirtualRegions.LOAD_SERVICE -> throw rights.deny(what, "being a node");
      case Endpoints.MULTI_ROW_SERVICE -> rules.checkWrite(Endpoints.writeOf(call));
      case EntryPage.SERVICE -> checkIndexCall(rules, call, what);
      case SqlOption.ENDPOINT -> rules.requireSome(Action.READ, "read");
      default -> rights.require(what, Scope.of(table), Action.EXEC);
    }
    return next.invoke(
        region, call.seenThrough(access -> new GuardedRegion(access, rules, database)));
  }

  private void checkIndexCall(ColumnRules rules, EndpointCall call, String what) {
    if (!call.method().equals(EntryPage.READ)) {
      throw rights.deny(what, "being a node");
    }
    long id;
    try {
      id = EntryPage.Request.decode(call.request()).index();
    } catch (BufferUnderflowException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception("The request to %s is malformed.", call.service());
    }
    if (!rules.readsAll()) {
      IndexDefinition.of(rules.schema()).stream()
          .filter(index -> index.id() == id)
          .findFirst()
          .ifPresentOrElse(
              index ->
                  index
                      .revealedColumns(rules.schema())
                      .forEach(
                          column ->
                              rules.require(
                                  Action.READ,
                                  "read an index",
                                  column.family(),
                                  column.qualifier())),
              () -> rights.require("read an index", Scope.of(rules.schema().name()), Action.READ));
    }
  }

  /** The node reads the files as itself, so the caller could name any that others have staged. */
  @Override
  public boolean loadFiles(Bytes region, StagedFiles files) {
    Scope table = Scope.of(rulesOf(region).schema().name());
    rights.require("bulk load", table, Action.WRITE);
    return rights.perform(
        "load staged files into " + table,
        Scope.GLOBAL,
        () -> next.loadFiles(region, files),
        Action.CREATE,
        Action.ADMIN);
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
  public int scanLeaseMillis() {
    return next.scanLeaseMillis();
  }
}

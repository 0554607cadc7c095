package basalt.server.dispatch;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.runtime.Clock;
import basalt.server.control.Backups;
import basalt.server.control.Leadership;
import basalt.server.control.Salvage;
import basalt.server.data.Reads;
import basalt.server.request.Handler;
import basalt.server.request.InternalRequest;
import basalt.server.request.RequestContext;
import basalt.storage.bulk.SalvageSteps;
import basalt.storage.bulk.SnapshotImage;
import basalt.storage.read.ListedRows;
import basalt.storage.read.RowReader;
import basalt.wire.admin.MetaRows;
import basalt.wire.request.Found;
import basalt.wire.request.Request;
import java.io.IOException;
import java.util.Iterator;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Predicate;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Answers for {@code hbase:meta}: with the catalog's rows, and the master's steps of backups and
 * salvage.
 */
public record MetaHandler(
    Reads reads,
    Leadership leadership,
    Backups backups,
    Salvage salvage,
    Clock clock,
    Runnable checkLease)
    implements Handler {
  @Override
  public @Nullable Object handle(Request<?> request, RequestContext context) {
    if (request instanceof Request.GetRow get) {
      return context.mayBlock() ? get(get, context) : null;
    } else if (request instanceof Request.OpenScan open) {
      return context.mayBlock()
          ? reads.scan(context.originOf(open), open, () -> read(open.scan(), context))
          : null;
    } else if (request instanceof Request.CallEndpoint call) {
      throw ErrorCode.UNSUPPORTED.exception(
          "hbase:meta has no endpoint %s.", Bytes.of(call.call().service()).brief());
    } else if (request instanceof InternalRequest.Begin begin) {
      return Bytes.of(leadership.snapshot(begin.kept()));
    } else if (request instanceof InternalRequest.BackupStep backup) {
      return take(SnapshotImage.SERVICE, () -> backups.call(backup.step(), backup.argument()));
    } else if (request instanceof InternalRequest.SalvageStep step) {
      return take(SalvageSteps.SERVICE, () -> salvage.call(step.step(), step.argument()));
    }
    throw ErrorCode.READ_ONLY.exception(
        "hbase:meta is read only: it shows the catalog, which only admin calls change.");
  }

  private Found get(Request.GetRow request, RequestContext context) {
    Get get = request.get();
    try {
      Scan row = Scan.of(new KeyRange(get.row(), get.row().successor())).select(get.selection());
      return reads.copyRow(read(row, context), request.sink(), true);
    } finally {
      checkLease.run();
    }
  }

  private RowReader read(Scan scan, RequestContext context) {
    // Stock clients name the family that they read. Basalt's, which need the real regions, do not.
    Iterator<Row> rows =
        leadership.metaRows(
            scan.range(), scan.reversed(), scan.selection().columns().containsKey(MetaRows.INFO));
    Predicate<Bytes> isShown = context.restrictions().metaRows();
    return ListedRows.read(
        StreamSupport.stream(Spliterators.spliteratorUnknownSize(rows, Spliterator.ORDERED), false)
            .filter(row -> isShown.test(row.key()))
            .iterator(),
        MetaRows.SCHEMA,
        scan.selection(),
        scan.reversed(),
        clock.millis());
  }

  private interface MasterStep {
    Bytes run() throws IOException;
  }

  private static Bytes take(String service, MasterStep step) {
    try {
      return step.run();
    } catch (IndexOutOfBoundsException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception("The request to %s is malformed.", service);
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
  }
}

package basalt.server.dispatch;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Selection;
import basalt.runtime.WouldBlock;
import basalt.server.data.BulkLoads;
import basalt.server.data.Reads;
import basalt.server.data.StagedLoads;
import basalt.server.extension.EndpointCalls;
import basalt.server.index.IndexService;
import basalt.server.request.CallWrites;
import basalt.server.request.Handler;
import basalt.server.request.InternalRequest;
import basalt.server.request.RequestContext;
import basalt.server.transaction.TransactionService;
import basalt.storage.region.Region;
import basalt.wire.request.Request;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Answers for the regions that this node stores. */
final class StoredHandler implements Handler {
  private final Reads reads;
  private final EndpointCalls endpoints;
  private final StagedLoads staging;
  private final BulkLoads bulkLoads;
  private final TransactionService transactions;
  private final Runnable checkLease;

  StoredHandler(
      Reads reads,
      EndpointCalls endpoints,
      StagedLoads staging,
      BulkLoads bulkLoads,
      TransactionService transactions,
      Runnable checkLease) {
    this.transactions = transactions;
    this.reads = reads;
    this.endpoints = endpoints;
    this.staging = staging;
    this.bulkLoads = bulkLoads;
    this.checkLease = checkLease;
  }

  @Override
  public @Nullable Object handle(Request<?> request, RequestContext context) {
    Region region = context.target().region();
    try {
      if (request instanceof Request.GetRow get) {
        return reads.get(region, get, context.mayBlock());
      } else if (request instanceof Request.WriteRows write) {
        return CallWrites.of(write).store(region, write, context.mayBlock());
      } else if (request instanceof Request.OpenScan open) {
        return reads.scan(context.originOf(open), open, context.mayBlock());
      }
    } catch (WouldBlock e) {
      return null;
    }
    checkLease.run();
    try {
      return answerCall(request, context, region);
    } catch (IOException e) {
      throw BasaltException.from(e);
    } finally {
      checkLease.run();
    }
  }

  private Object answerCall(Request<?> request, RequestContext context, Region region)
      throws IOException {
    if (request instanceof Request.CallEndpoint call) {
      return endpoints.run(call.call(), context, false);
    } else if (request instanceof InternalRequest.RunSql sql) {
      // SQL's reads are a client's, which only happen to run in the region.
      return endpoints.run(sql.fragment(), context, endpoints.observesReads(region.info().table()));
    } else if (request instanceof InternalRequest.AreReadsObserved) {
      return endpoints.observesReads(region.info().table());
    } else if (request instanceof InternalRequest.ReadEntries read) {
      return region.entries().read(read.entries(), read.rows());
    } else if (request instanceof InternalRequest.ReadChanges read) {
      Set<Bytes> families = readableFamilies(context, region);
      return read.request().isPresent()
          ? region.stream().read(read.request().get(), read.rows(), families)
          : region.stream().locate();
    } else if (request instanceof InternalRequest.Commit commit) {
      return transactions.answer(region, commit.method(), commit.commit());
    } else if (request instanceof InternalRequest.CommitStep step) {
      return transactions.answer(region, step.step(), step.argument());
    } else if (request instanceof Request.LoadFiles load) {
      return staging.load(region, staging.loadOf(load.files(), context.user()));
    } else if (request instanceof InternalRequest.LoadShare share) {
      return staging.loadShare(region, share.load(), share.rows());
    } else if (request instanceof InternalRequest.ReadHfiles read) {
      return bulkLoads.read(region, read.load());
    } else if (request instanceof InternalRequest.OpenHfiles open) {
      bulkLoads.open(region, open.load(), open.order(), context.user());
    } else if (request instanceof InternalRequest.LoadRows load) {
      bulkLoads.take(region, load.load(), load.step(), load.chunk(), load.rows());
    } else if (request instanceof InternalRequest.ApplyEntries apply) {
      IndexService.apply(region, apply.message());
    } else if (request instanceof InternalRequest.SettleEntries settle) {
      region.indexes().settle(settle.suspects());
    } else {
      throw new IllegalArgumentException("A stored region cannot answer " + request.getClass());
    }
    return true;
  }

  /** Changes have delete markers, and so take the rights that a raw scan does. */
  private static Set<Bytes> readableFamilies(RequestContext context, Region region) {
    Selection.Builder raw = Selection.builder().raw(true);
    region.spec().schema().families().forEach(family -> raw.family(family.name()));
    return context.restrictions().columns().narrow(raw.build()).columns().keySet();
  }
}

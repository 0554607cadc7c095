package basalt.server.request;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.changes.ChangePage;
import basalt.api.index.EntryPage;
import basalt.api.transaction.CommitRequest;
import basalt.server.data.BulkLoads;
import basalt.server.data.StagedLoad;
import basalt.server.index.IndexMessages;
import basalt.storage.bulk.HfileOrder;
import basalt.storage.bulk.PackedRows;
import basalt.storage.bulk.SalvageSteps;
import basalt.storage.bulk.SnapshotImage;
import basalt.storage.index.UnsettledKeys;
import basalt.wire.request.EndpointCall;
import basalt.wire.request.Request;
import java.util.List;
import java.util.Optional;

/**
 * What Basalt's own parts ask of a region. HBase's protocol has no message for these, so they
 * travel as calls to endpoints, which {@link InternalCalls} reads before anything else sees them.
 */
public sealed interface InternalRequest<R> extends Request.Internal<R> {
  /** Returns the call as messages show it. */
  String name();

  /** Returns an answer as it travels. */
  default Bytes encode(R answer) {
    return answer instanceof Bytes bytes ? bytes : Bytes.EMPTY;
  }

  /** Reads entries of an index, for some of a region's rows. */
  record ReadEntries(String name, Bytes region, KeyRange rows, EntryPage.Request entries)
      implements InternalRequest<EntryPage> {
    @Override
    public Bytes encode(EntryPage page) {
      return page.encode();
    }
  }

  /** Reads the changes of some of a region's rows; or with no request, where they end. */
  record ReadChanges(String name, Bytes region, KeyRange rows, Optional<ChangePage.Request> request)
      implements InternalRequest<ChangePage> {
    @Override
    public Bytes encode(ChangePage page) {
      return page.encode();
    }
  }

  /** Stores changes in a region of a global index. */
  record ApplyEntries(String name, Bytes region, IndexMessages.Apply message)
      implements InternalRequest<Bytes> {}

  /** Takes one of the two steps by which a unique index is checked. */
  record CheckEntries(String name, Bytes region, String method, IndexMessages.Keys keys)
      implements InternalRequest<Bytes> {}

  /** Has the rows of a region confirm or remove entries that were found doubtful. */
  record SettleEntries(String name, Bytes region, List<UnsettledKeys> suspects)
      implements InternalRequest<Boolean> {}

  /** Runs the part of a query that reads a region. */
  record RunSql(String name, Bytes region, EndpointCall fragment)
      implements InternalRequest<Bytes> {}

  /** Asks whether observers see the reads of a region's table. */
  record AreReadsObserved(String name, Bytes region) implements InternalRequest<Boolean> {
    @Override
    public Bytes encode(Boolean isObserved) {
      return isObserved ? Bytes.of("yes") : Bytes.EMPTY;
    }
  }

  /** Takes one step of a bulk load: see {@link BulkLoads#take}. */
  record LoadRows(
      String name,
      Bytes region,
      long load,
      BulkLoads.Step step,
      long chunk,
      PackedRows rows,
      int sizeBytes)
      implements InternalRequest<Boolean> {}

  /** Begins a bulk load whose rows the node reads itself. */
  record OpenHfiles(String name, Bytes region, long load, HfileOrder order)
      implements InternalRequest<Boolean> {}

  /** Has such a load read on. */
  record ReadHfiles(String name, Bytes region, long load)
      implements InternalRequest<HfileOrder.Totals> {
    @Override
    public Bytes encode(HfileOrder.Totals totals) {
      return totals.encode();
    }
  }

  /** Has a region of a salted table take its own rows, within a range, out of staged files. */
  record LoadShare(String name, Bytes region, StagedLoad load, KeyRange rows)
      implements InternalRequest<Boolean> {}

  /** Asks the master for a transaction's snapshot, or unless that is 0 to keep one. */
  record Begin(String name, Bytes region, long kept) implements InternalRequest<Bytes> {}

  /** A client's call to the node of a transaction's anchor. */
  record Commit(
      String name, Bytes region, CommitRequest.Method method, CommitRequest commit, int sizeBytes)
      implements InternalRequest<Bytes> {}

  /** Takes one of the steps by which nodes commit together. */
  record CommitStep(String name, Bytes region, String step, Bytes argument)
      implements InternalRequest<Bytes> {}

  /** Has the master take one of the steps that {@link SnapshotImage} names. */
  record BackupStep(String name, Bytes region, String step, Bytes argument)
      implements InternalRequest<Bytes> {}

  /** Has the master take one of the {@link SalvageSteps}. */
  record SalvageStep(String name, Bytes region, String step, Bytes argument)
      implements InternalRequest<Bytes> {}
}

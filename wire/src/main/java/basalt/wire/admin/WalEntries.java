package basalt.wire.admin;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ErrorCode;
import basalt.api.Origin;
import basalt.api.TableName;
import basalt.wire.CellBlockReader;
import basalt.wire.Protos;
import basalt.wire.request.Shipped;
import basalt.wire.rpc.MessageService;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.UUID;
import java.util.concurrent.Executor;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.ReplicateWALEntryRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.ReplicateWALEntryResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.WALEntry;
import org.apache.hadoop.hbase.shaded.protobuf.generated.WALProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.InvalidProtocolBufferException;

/**
 * The entries of HBase's log in one call of ReplicateWALEntry, as changes. A call may have 64 MB,
 * so an entry's cells are read only when its turn comes.
 */
final class WalEntries implements Iterator<Shipped> {
  /** Its cells are no data, but HBase's notes of flushes, loads and the like. */
  private static final Bytes NOTES = Bytes.of("METAFAMILY");

  private static final Bytes BULK_LOAD = Bytes.of("HBASE::BULK_LOAD");

  private final Iterator<WALEntry> entries;
  private final CellBlockReader cells;
  private Iterator<Shipped> ofEntry = Collections.emptyIterator();

  WalEntries(ReplicateWALEntryRequest request, CellBlockReader cells) {
    entries = request.getEntryList().iterator();
    this.cells = cells.fromServer();
  }

  static void register(MessageService service, Shipped.Sink sink, Executor executor) {
    service.onCall(
        "ReplicateWALEntry",
        executor,
        call -> {
          sink.apply(new WalEntries(call.parse(ReplicateWALEntryRequest.parser()), call.cells()));
          return ReplicateWALEntryResponse.getDefaultInstance();
        });
  }

  @Override
  public boolean hasNext() {
    while (!ofEntry.hasNext() && entries.hasNext()) {
      ofEntry = read(entries.next()).iterator();
    }
    if (!ofEntry.hasNext() && cells.hasNext()) {
      throw malformed("It has more cells than its entries account for.");
    }
    return ofEntry.hasNext();
  }

  @Override
  public Shipped next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return ofEntry.next();
  }

  private List<Shipped> read(WALEntry entry) {
    if (entry.getKeyValueBytesCount() > 0) {
      throw malformed("Its cells must come in a cell block.");
    }
    TableName table = TableName.of(entry.getKey().getTableName().toStringUtf8());
    Origin origin = originOf(entry.getKey());
    List<Shipped> changes = new ArrayList<>();
    // An entry is a batch, which may come back to a row. All its cells have one origin, so a second
    // change of that row would be taken for a repeat.
    Map<Bytes, List<Cell>> rows = new LinkedHashMap<>();
    for (int i = 0; i < entry.getAssociatedCellCount(); i++) {
      Cell cell = cells.next();
      if (!cell.family().equals(NOTES)) {
        rows.computeIfAbsent(cell.row(), row -> new ArrayList<>()).add(cell);
      } else if (cell.qualifier().equals(BULK_LOAD)) {
        WALProtos.BulkLoadDescriptor load = parseLoad(cell.value());
        if (load.getReplicate()) {
          changes.add(
              new Shipped.Load(
                  table, origin, load.getEncodedRegionName().toStringUtf8(), filesOf(load)));
        }
      }
    }
    rows.values().forEach(ofRow -> changes.add(new Shipped.Edit(table, origin, ofRow)));
    return changes;
  }

  private static Origin originOf(WALProtos.WALKey key) {
    if (key.getClusterIdsCount() == 0) {
      throw malformed("An entry does not say which cluster it comes from.");
    }
    return new Origin(
        key.getClusterIdsList().stream()
            .map(id -> new UUID(id.getMostSigBits(), id.getLeastSigBits()))
            .toList(),
        key.getWriteTime(),
        key.getLogSequenceNumber(),
        false);
  }

  private static WALProtos.BulkLoadDescriptor parseLoad(Bytes value) {
    try {
      return WALProtos.BulkLoadDescriptor.parseFrom(value.array());
    } catch (InvalidProtocolBufferException e) {
      throw malformed("Its note of a bulk load cannot be read: " + e.getMessage());
    }
  }

  private static List<Shipped.Hfile> filesOf(WALProtos.BulkLoadDescriptor load) {
    return load.getStoresList().stream()
        .flatMap(
            store ->
                store.getStoreFileList().stream()
                    .map(name -> new Shipped.Hfile(Protos.bytes(store.getFamilyName()), name)))
        .toList();
  }

  private static RuntimeException malformed(String reason) {
    return ErrorCode.INVALID_ARGUMENT.exception(
        "The ReplicateWALEntry request is malformed. %s", reason);
  }
}

package basalt.server;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.TableName;
import basalt.runtime.Clock;
import basalt.wire.CellBlockWriter;
import basalt.wire.admin.SchemaMessages;
import basalt.wire.client.RpcClient;
import basalt.wire.request.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.ReplicateWALEntryRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.ReplicateWALEntryResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.WALProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;

/** A call of ReplicateWALEntry, as an HBase would make it. */
final class Shipment {
  static final UUID HBASE = new UUID(1, 2);

  private final ReplicateWALEntryRequest.Builder request = ReplicateWALEntryRequest.newBuilder();
  private final List<Cell> cells = new ArrayList<>();
  private final List<UUID> sites;

  Shipment(UUID... earlierSites) {
    sites = new ArrayList<>(List.of(earlierSites));
    sites.add(HBASE);
  }

  Shipment entry(TableName table, long millis, long sequence, Cell... ofEntry) {
    WALProtos.WALKey.Builder key =
        request
            .addEntryBuilder()
            .setAssociatedCellCount(ofEntry.length)
            .getKeyBuilder()
            .setEncodedRegionName(ByteString.EMPTY)
            .setTableName(ByteString.copyFromUtf8(table.toString()))
            .setWriteTime(millis)
            .setLogSequenceNumber(sequence);
    for (UUID site : sites) {
      key.addClusterIdsBuilder()
          .setMostSigBits(site.getMostSignificantBits())
          .setLeastSigBits(site.getLeastSignificantBits());
    }
    cells.addAll(List.of(ofEntry));
    return this;
  }

  /** Adds the entry of a bulk load into the family {@code f}. */
  Shipment load(TableName table, String region, String... files) {
    return entry(table, 1, 1, note("HBASE::BULK_LOAD", descriptor(table, region, files)));
  }

  static Bytes descriptor(TableName table, String region, String... files) {
    WALProtos.BulkLoadDescriptor.Builder load =
        WALProtos.BulkLoadDescriptor.newBuilder()
            .setTableName(SchemaMessages.encode(table))
            .setEncodedRegionName(ByteString.copyFromUtf8(region))
            .setBulkloadSeqNum(1);
    load.addStoresBuilder()
        .setFamilyName(ByteString.copyFromUtf8("f"))
        .setStoreHomeDir("f")
        .addAllStoreFile(List.of(files));
    return Bytes.wrap(load.build().toByteArray());
  }

  static Cell note(String kind, Bytes value) {
    return new Cell(
        Bytes.of("METAROW"), Bytes.of("METAFAMILY"), Bytes.of(kind), 1, CellType.PUT, value);
  }

  ReplicateWALEntryRequest request() {
    return request.build();
  }

  CellBlockWriter cells() {
    CellBlockWriter block = new CellBlockWriter();
    cells.forEach(block::add);
    return block;
  }

  void send(RpcClient client, Server server) {
    send(client, server, request());
  }

  /** Sends its cells with another request. */
  void send(RpcClient client, Server server, Message message) {
    BasaltException.await(
        client.call(
            server.name().address(),
            "AdminService",
            "ReplicateWALEntry",
            message,
            cells(),
            ReplicateWALEntryResponse.parser(),
            Deadline.after(Clock.SYSTEM, Duration.ofMinutes(1))));
  }
}

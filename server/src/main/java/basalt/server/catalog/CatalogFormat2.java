package basalt.server.catalog;

import basalt.server.proto.CatalogProtos.Commit;
import basalt.server.proto.CatalogProtos.Namespace;
import basalt.server.proto.CatalogProtos.Node;
import basalt.server.proto.CatalogProtos.Options;
import basalt.server.proto.CatalogProtos.Pair;
import basalt.server.proto.CatalogProtos.Region;
import basalt.server.proto.CatalogProtos.Shape;
import basalt.server.proto.CatalogProtos.Snapshot;
import basalt.server.proto.CatalogProtos.Table;
import basalt.server.proto.ProtoBytes;
import basalt.storage.io.Decoder;
import java.util.List;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;

/**
 * Reads a catalog file of format 2 into the messages of today's. That format has the same fields,
 * untagged and in the order in which they are read here: numbers are varints, text and bytes have a
 * length, and lists a count.
 */
final class CatalogFormat2 {
  static final int VERSION = 2;

  private final Decoder in;

  CatalogFormat2(Decoder in) {
    this.in = in;
  }

  Commit commit() {
    return Commit.newBuilder()
        .setClusterId(in.getText())
        .setEpoch(in.getVarint())
        .setLastId(in.getVarint())
        .addAllNamespaces(in.getList(this::namespace))
        .addAllSwitchedOff(in.getList(in::getText))
        .addAllDecommissioned(in.getList(this::node))
        .addAllRecentChanges(in.getList(this::nonce))
        .addAllTables(in.getList(this::table))
        .addAllDeletedTables(in.getList(in::getText))
        .addAllSnapshots(in.getList(this::snapshot))
        .addAllDeletedSnapshots(in.getList(in::getText))
        .setPolicy(bytes())
        .addAllNodes(in.getList(this::node))
        .addAllPlacements(in.getList(this::placement))
        .addAllDeletedPlacements(in.getList(in::getVarint))
        .build();
  }

  Snapshot snapshot() {
    return Snapshot.newBuilder()
        .setName(in.getText())
        .setKind(in.getText())
        .setCreatedMillis(in.getVarint())
        .setTtlSeconds(in.getVarint())
        .setOwner(in.getText())
        .setShape(shape())
        .build();
  }

  private Namespace namespace() {
    return Namespace.newBuilder().setName(in.getText()).addAllConfiguration(pairs()).build();
  }

  private Node node() {
    return Node.newBuilder()
        .setHost(in.getText())
        .setPort(in.getSize())
        .setStartCode(in.getVarint())
        .build();
  }

  private Commit.Nonce nonce() {
    return Commit.Nonce.newBuilder().setGroup(in.getLong()).setId(in.getLong()).build();
  }

  private Commit.Placement placement() {
    return Commit.Placement.newBuilder()
        .setRegion(in.getVarint())
        .setEpoch(in.getVarint())
        .setNode(in.getSize())
        .addAllLogs(in.getList(in::getSize))
        .build();
  }

  private Table table() {
    return Table.newBuilder()
        .setShape(shape())
        .setEnabled(in.getBoolean())
        .addAllUnassigned(in.getList(in::getVarint))
        .addAllLoadBoundaries(in.getList(this::bytes))
        .build();
  }

  private Shape shape() {
    return Shape.newBuilder()
        .setTable(in.getText())
        .setOptions(options())
        .addAllFamilies(in.getList(this::family))
        .addAllRegions(in.getList(this::region))
        .build();
  }

  private Shape.Family family() {
    return Shape.Family.newBuilder()
        .setName(bytes())
        .setOptions(options())
        .setId(in.getVarint())
        .build();
  }

  private Region region() {
    return Region.newBuilder()
        .setStart(bytes())
        .setEnd(bytes())
        .setId(in.getVarint())
        .setBucket(in.getSize())
        .setBuckets(in.getSize())
        .build();
  }

  private Options options() {
    return Options.newBuilder().addAllAttributes(pairs()).addAllConfiguration(pairs()).build();
  }

  private List<Pair> pairs() {
    return in.getList(() -> Pair.newBuilder().setKey(bytes()).setValue(bytes()).build());
  }

  private ByteString bytes() {
    return ProtoBytes.wrap(in.getBytes());
  }
}

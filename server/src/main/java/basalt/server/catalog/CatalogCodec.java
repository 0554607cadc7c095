package basalt.server.catalog;

import static java.util.Objects.requireNonNull;

import basalt.api.Bucket;
import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.Namespace;
import basalt.api.admin.ServerName;
import basalt.api.admin.Snapshot;
import basalt.api.replication.Peer;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import basalt.master.SnapshotEntry;
import basalt.master.TableEntry;
import basalt.master.TableShape;
import basalt.server.proto.CatalogProtos;
import basalt.server.proto.CatalogProtos.Pair;
import basalt.server.proto.ProtoBytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;

/** The parts of the catalog, to and from their messages in {@code catalog.proto}. */
public final class CatalogCodec {
  private CatalogCodec() {}

  public static CatalogProtos.Node encode(ServerName node) {
    return CatalogProtos.Node.newBuilder()
        .setHost(node.host())
        .setPort(node.port())
        .setStartCode(node.startCode())
        .build();
  }

  public static CatalogProtos.Region encode(RegionInfo region) {
    return withoutTable(region).setTable(region.table().toString()).build();
  }

  public static CatalogProtos.Shape encode(TableShape shape) {
    CatalogProtos.Shape.Builder message =
        CatalogProtos.Shape.newBuilder()
            .setTable(shape.schema().name().toString())
            .setOptions(encode(shape.schema().options()));
    for (FamilySchema family : shape.schema().families()) {
      message.addFamilies(
          CatalogProtos.Shape.Family.newBuilder()
              .setName(ProtoBytes.wrap(family.name()))
              .setOptions(encode(family.options()))
              .setId(requireNonNull(shape.familyIds().get(family.name()))));
    }
    shape.regions().forEach(region -> message.addRegions(withoutTable(region)));
    return message.build();
  }

  static CatalogProtos.Namespace encode(Namespace namespace) {
    return CatalogProtos.Namespace.newBuilder()
        .setName(namespace.name())
        .addAllConfiguration(toPairs(namespace.configuration(), ByteString::copyFromUtf8))
        .build();
  }

  public static CatalogProtos.Peer encode(Peer peer) {
    CatalogProtos.Peer.Builder message =
        CatalogProtos.Peer.newBuilder()
            .setId(peer.id())
            .setClusterKey(peer.clusterKey())
            .setEnabled(peer.isEnabled())
            .setSerial(peer.isSerial())
            .setAllBut(peer.coverage().isAllBut())
            .addAllNamespaces(peer.coverage().namespaces())
            .setBandwidth(peer.bandwidth())
            .addAllOptions(toPairs(peer.options(), ByteString::copyFromUtf8));
    peer.coverage()
        .tables()
        .forEach(
            (table, families) ->
                message.addTables(
                    CatalogProtos.Peer.Families.newBuilder()
                        .setTable(table.toString())
                        .addAllNames(families.stream().map(ProtoBytes::wrap).toList())));
    return message.build();
  }

  static CatalogProtos.Table encode(TableEntry table) {
    return CatalogProtos.Table.newBuilder()
        .setShape(encode(table.layout()))
        .setEnabled(table.enabled())
        .addAllUnassigned(table.unassigned())
        .addAllLoadBoundaries(table.loadBoundaries().stream().map(ProtoBytes::wrap).toList())
        .build();
  }

  static CatalogProtos.Snapshot encode(SnapshotEntry entry) {
    Snapshot snapshot = entry.snapshot();
    return CatalogProtos.Snapshot.newBuilder()
        .setName(snapshot.name())
        .setKind(snapshot.kind().name())
        .setCreatedMillis(snapshot.createdMillis())
        .setTtlSeconds(snapshot.ttlSeconds())
        .setOwner(snapshot.owner())
        .setShape(encode(entry.layout()))
        .build();
  }

  private static CatalogProtos.Options encode(Options options) {
    return CatalogProtos.Options.newBuilder()
        .addAllAttributes(toPairs(options.attributes(), ProtoBytes::wrap))
        .addAllConfiguration(toPairs(options.configuration(), ByteString::copyFromUtf8))
        .build();
  }

  private static CatalogProtos.Region.Builder withoutTable(RegionInfo region) {
    return CatalogProtos.Region.newBuilder()
        .setStart(ProtoBytes.wrap(region.range().start()))
        .setEnd(ProtoBytes.wrap(region.range().end()))
        .setId(region.id())
        .setBucket(region.bucket().index())
        .setBuckets(region.bucket().count());
  }

  private static <T> List<Pair> toPairs(Map<T, T> map, Function<T, ByteString> encode) {
    List<Pair> pairs = new ArrayList<>();
    map.forEach(
        (key, value) ->
            pairs.add(
                Pair.newBuilder().setKey(encode.apply(key)).setValue(encode.apply(value)).build()));
    return pairs;
  }

  public static ServerName decode(CatalogProtos.Node node) {
    return new ServerName(node.getHost(), node.getPort(), node.getStartCode());
  }

  public static RegionInfo decode(CatalogProtos.Region region) {
    return decode(TableName.of(region.getTable()), region);
  }

  public static TableShape decode(CatalogProtos.Shape shape) {
    TableName table = TableName.of(shape.getTable());
    List<FamilySchema> families = new ArrayList<>();
    Map<Bytes, Long> familyIds = new HashMap<>();
    for (CatalogProtos.Shape.Family family : shape.getFamiliesList()) {
      Bytes name = ProtoBytes.of(family.getName());
      families.add(new FamilySchema(name, decode(family.getOptions())));
      familyIds.put(name, family.getId());
    }
    return new TableShape(
        new TableSchema(table, families, decode(shape.getOptions())),
        familyIds,
        shape.getRegionsList().stream().map(region -> decode(table, region)).toList());
  }

  static Namespace decode(CatalogProtos.Namespace namespace) {
    return new Namespace(
        namespace.getName(), toMap(namespace.getConfigurationList(), ByteString::toStringUtf8));
  }

  public static Peer decode(CatalogProtos.Peer peer) {
    Map<TableName, Set<Bytes>> tables = new HashMap<>();
    for (CatalogProtos.Peer.Families families : peer.getTablesList()) {
      tables.put(
          TableName.of(families.getTable()),
          families.getNamesList().stream().map(ProtoBytes::of).collect(Collectors.toSet()));
    }
    return new Peer(
        peer.getId(),
        peer.getClusterKey(),
        peer.getEnabled(),
        peer.getSerial(),
        new Peer.Coverage(peer.getAllBut(), Set.copyOf(peer.getNamespacesList()), tables),
        peer.getBandwidth(),
        toMap(peer.getOptionsList(), ByteString::toStringUtf8));
  }

  static TableEntry decode(CatalogProtos.Table table) {
    return new TableEntry(
        decode(table.getShape()),
        table.getEnabled(),
        Set.copyOf(table.getUnassignedList()),
        table.getLoadBoundariesList().stream().map(ProtoBytes::of).collect(Collectors.toSet()));
  }

  static SnapshotEntry decode(CatalogProtos.Snapshot snapshot) {
    TableShape shape = decode(snapshot.getShape());
    return new SnapshotEntry(
        new Snapshot(
            snapshot.getName(),
            shape.schema().name(),
            Snapshot.Kind.valueOf(snapshot.getKind()),
            snapshot.getCreatedMillis(),
            snapshot.getTtlSeconds(),
            snapshot.getOwner()),
        shape);
  }

  private static RegionInfo decode(TableName table, CatalogProtos.Region region) {
    return new RegionInfo(
        table,
        new KeyRange(ProtoBytes.of(region.getStart()), ProtoBytes.of(region.getEnd())),
        region.getId(),
        new Bucket(region.getBucket(), region.getBuckets()));
  }

  private static Options decode(CatalogProtos.Options options) {
    return new Options(
        toMap(options.getAttributesList(), ProtoBytes::of),
        toMap(options.getConfigurationList(), ByteString::toStringUtf8));
  }

  private static <T> SortedMap<T, T> toMap(List<Pair> pairs, Function<ByteString, T> decode) {
    SortedMap<T, T> map = new TreeMap<>();
    pairs.forEach(pair -> map.put(decode.apply(pair.getKey()), decode.apply(pair.getValue())));
    return map;
  }
}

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
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import basalt.master.SnapshotEntry;
import basalt.master.TableEntry;
import basalt.master.TableShape;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The parts of the catalog as bytes. Numbers are varints, text and bytes have a length, lists a
 * count, and enum constants go by name.
 *
 * <pre>
 * namespace = name configuration
 * table     = layout enabled [id of unassigned region] [boundary made by load]
 * snapshot  = name kind createdMillis ttlSeconds owner layout
 * layout    = tableName options [familyName options familyId] [region]
 * region    = startKey endKey regionId bucket bucketCount
 * options   = [key value] configuration
 * node      = host port startCode
 * </pre>
 */
public final class CatalogCodec {
  private CatalogCodec() {}

  public static void writeNode(Encoder out, ServerName node) {
    out.putText(node.host());
    out.putVarint(node.port());
    out.putVarint(node.startCode());
  }

  public static ServerName readNode(Decoder in) {
    return new ServerName(in.getText(), in.getSize(), in.getVarint());
  }

  public static void writeRegion(Encoder out, RegionInfo region) {
    out.putBytes(region.range().start());
    out.putBytes(region.range().end());
    out.putVarint(region.id());
    out.putVarint(region.bucket().index());
    out.putVarint(region.bucket().count());
  }

  public static RegionInfo readRegion(Decoder in, TableName table) {
    return new RegionInfo(
        table,
        new KeyRange(in.getBytes(), in.getBytes()),
        in.getVarint(),
        new Bucket(in.getSize(), in.getSize()));
  }

  static Namespace readNamespace(Decoder in) {
    return new Namespace(in.getText(), readConfiguration(in));
  }

  static void writeNamespace(Encoder out, Namespace namespace) {
    out.putText(namespace.name());
    writeMap(out, namespace.configuration(), out::putText);
  }

  static void writeTable(Encoder out, TableEntry table) {
    writeLayout(out, table.layout());
    out.putBoolean(table.enabled());
    out.putList(table.unassigned(), out::putVarint);
    out.putList(table.loadBoundaries(), out::putBytes);
  }

  static TableEntry readTable(Decoder in) {
    return new TableEntry(
        readLayout(in),
        in.getBoolean(),
        Set.copyOf(in.getList(in::getVarint)),
        Set.copyOf(in.getList(in::getBytes)));
  }

  public static void writeSnapshot(Encoder out, SnapshotEntry entry) {
    Snapshot snapshot = entry.snapshot();
    out.putText(snapshot.name());
    out.putText(snapshot.kind().name());
    out.putVarint(snapshot.createdMillis());
    out.putVarint(snapshot.ttlSeconds());
    out.putText(snapshot.owner());
    writeLayout(out, entry.layout());
  }

  public static SnapshotEntry readSnapshot(Decoder in) {
    String name = in.getText();
    Snapshot.Kind kind = Snapshot.Kind.valueOf(in.getText());
    long createdMillis = in.getVarint();
    long ttlSeconds = in.getVarint();
    String owner = in.getText();
    TableShape layout = readLayout(in);
    return new SnapshotEntry(
        new Snapshot(name, layout.schema().name(), kind, createdMillis, ttlSeconds, owner), layout);
  }

  public static void writeLayout(Encoder out, TableShape layout) {
    out.putText(layout.schema().name().toString());
    writeOptions(out, layout.schema().options());
    out.putList(
        layout.schema().families(),
        family -> {
          out.putBytes(family.name());
          writeOptions(out, family.options());
          out.putVarint(requireNonNull(layout.familyIds().get(family.name())));
        });
    out.putList(layout.regions(), region -> writeRegion(out, region));
  }

  public static TableShape readLayout(Decoder in) {
    TableName name = TableName.of(in.getText());
    Options options = readOptions(in);
    Map<Bytes, Long> familyIds = new HashMap<>();
    List<FamilySchema> families =
        in.getList(
            () -> {
              FamilySchema family = new FamilySchema(in.getBytes(), readOptions(in));
              familyIds.put(family.name(), in.getVarint());
              return family;
            });
    List<RegionInfo> regions = in.getList(() -> readRegion(in, name));
    return new TableShape(new TableSchema(name, families, options), familyIds, regions);
  }

  private static void writeOptions(Encoder out, Options options) {
    writeMap(out, options.attributes(), out::putBytes);
    writeMap(out, options.configuration(), out::putText);
  }

  private static Options readOptions(Decoder in) {
    return new Options(readMap(in, in::getBytes), readConfiguration(in));
  }

  private static SortedMap<String, String> readConfiguration(Decoder in) {
    return readMap(in, in::getText);
  }

  private static <T> void writeMap(Encoder out, Map<T, T> map, Consumer<T> write) {
    out.putList(
        map.entrySet(),
        entry -> {
          write.accept(entry.getKey());
          write.accept(entry.getValue());
        });
  }

  private static <T> SortedMap<T, T> readMap(Decoder in, Supplier<T> read) {
    SortedMap<T, T> map = new TreeMap<>();
    for (int count = in.getSize(); count > 0; count--) {
      map.put(read.get(), read.get());
    }
    return map;
  }
}

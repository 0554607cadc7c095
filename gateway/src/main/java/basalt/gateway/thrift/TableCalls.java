package basalt.gateway.thrift;

import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.admin.Admin;
import basalt.api.admin.RegionLocation;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import basalt.gateway.rows.Column;
import basalt.gateway.rows.Tables;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.apache.thrift.protocol.TType;

/** The calls about tables and regions. */
final class TableCalls {
  private static final byte REGION_VERSION = 1;

  private TableCalls() {}

  static Answer names(ThriftCall call) {
    return Answer.list(
        TType.STRING, Tables.ofUsers(call.admin()), table -> Answer.of(table.name().toString()));
  }

  static Answer states(ThriftCall call) {
    return Answer.map(
        TType.BOOL,
        Tables.ofUsers(call.admin()),
        table -> Bytes.of(table.name().toString()),
        table -> Answer.of(table.enabled()));
  }

  static Answer families(ThriftCall call) {
    Function<FamilySchema, Bytes> name = family -> family.name().concat(Bytes.of(":"));
    return Answer.map(
        TType.STRUCT,
        call.admin().table(call.tableName()).schema().families(),
        name,
        family ->
            Answer.struct(
                Answer.of(name.apply(family)),
                Answer.of(family.versions()),
                Answer.of(family.compression().name()),
                Answer.of(family.inMemory()),
                Answer.of(family.bloom().name()),
                Answer.of(0),
                Answer.of(0),
                Answer.of(family.blockCache()),
                Answer.of(
                    (int) Math.min(FamilySchema.FOREVER_SECONDS, family.ttlMillis() / 1000))));
  }

  static void create(ThriftCall call) {
    call.admin()
        .createTable(
            new TableSchema(
                call.tableName(),
                call.arguments().structs(2).stream().map(TableCalls::family).toList(),
                Options.NONE),
            List.of());
  }

  /** The defaults are those of Hbase.thrift, which are not those of the shell. */
  private static FamilySchema family(Struct given) {
    Function<Integer, String> choice =
        field -> given.findBytes(field).map(Bytes::toText).orElse("NONE").toUpperCase(Locale.ROOT);
    return new FamilySchema(Column.parse(given.bytes(1)).family(), Options.NONE)
        .with("VERSIONS", given.findNumber(2).orElse(3L).toString())
        .with("COMPRESSION", choice.apply(3))
        .with("IN_MEMORY", Boolean.toString(given.flag(4, false)))
        .with("BLOOMFILTER", choice.apply(5))
        .with("BLOCKCACHE", Boolean.toString(given.flag(8, false)))
        .with(
            "TTL",
            given
                .findNumber(9)
                .filter(seconds -> seconds > 0)
                .orElse((long) FamilySchema.FOREVER_SECONDS)
                .toString());
  }

  /** A table that does not exist has none. */
  static Answer regions(ThriftCall call) {
    return Answer.structs(
        call.admin().findTable(call.tableName()).isEmpty()
            ? List.of()
            : Tables.regions(call.admin(), call.tableName()),
        TableCalls::region);
  }

  /** Takes a key of hbase:meta, which is {@code table,row,id}. */
  static Answer regionOf(ThriftCall call) {
    Bytes key = call.arguments().bytes(1);
    String text = new String(key.array(), StandardCharsets.ISO_8859_1);
    int start = text.indexOf(',') + 1;
    int end = text.lastIndexOf(',');
    Bytes row =
        start == 0
            ? Bytes.EMPTY
            : Bytes.copyOf(key.array(), start, (end < start ? key.length() : end) - start);
    return region(
        Tables.regions(call.admin(), RegionInfo.tableOf(key)).stream()
            .filter(location -> location.region().range().contains(row))
            .findFirst()
            .orElseThrow());
  }

  private static Answer region(RegionLocation location) {
    RegionInfo region = location.region();
    return Answer.struct(
        Answer.of(region.range().start()),
        Answer.of(region.range().end()),
        Answer.of(region.id()),
        Answer.of(region.name()),
        Answer.of(REGION_VERSION),
        Answer.of(location.server().host()),
        Answer.of(location.server().port()));
  }

  /** Takes the name of a region or of a table. */
  static void compact(ThriftCall call, boolean major) {
    Admin admin = call.admin();
    Bytes name = call.arguments().bytes(1);
    admin
        .findRegion(name)
        .map(List::of)
        .orElseGet(
            () ->
                admin.regions(
                    RegionInfo.isVirtual(name) ? RegionInfo.tableOf(name) : call.tableName()))
        .forEach(location -> admin.compact(location.region(), Optional.empty(), major));
  }
}

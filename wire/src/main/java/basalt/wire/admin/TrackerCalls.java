package basalt.wire.admin;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.TableStatus;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import basalt.wire.Protos;
import basalt.wire.rpc.MessageService;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.ModifyColumnStoreFileTrackerRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.ModifyColumnStoreFileTrackerResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.ModifyTableStoreFileTrackerRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.ModifyTableStoreFileTrackerResponse;

/**
 * The methods of MasterService that choose how HBase lists a store's files. Basalt always has
 * manifests, so the choice is a hint: kept and shown, with no effect.
 */
record TrackerCalls(Admin admin, Procedures procedures) {
  private static final String KEY = "hbase.store.file-tracker.impl";
  private static final String MIGRATION_PREFIX = "hbase.store.file-tracker.migration.";

  /** HBase adds the hint to a descriptor that lacks it, and code that compares them expects it. */
  static TableSchema withDefault(TableSchema schema) {
    return schema.options().text(KEY).isPresent() ? schema : schema.with(KEY, "DEFAULT");
  }

  void register(MessageService service) {
    procedures.add(
        service,
        "ModifyTableStoreFileTracker",
        ModifyTableStoreFileTrackerRequest.parser(),
        ModifyTableStoreFileTrackerResponse.getDefaultInstance(),
        this::setOnTable);
    procedures.add(
        service,
        "ModifyColumnStoreFileTracker",
        ModifyColumnStoreFileTrackerRequest.parser(),
        ModifyColumnStoreFileTrackerResponse.getDefaultInstance(),
        this::setOnFamily);
  }

  private void setOnTable(ModifyTableStoreFileTrackerRequest request) {
    admin.alterTable(
        checked(request.getTableName(), request.getDstSft()),
        schema ->
            new TableSchema(
                schema.name(),
                schema.families(),
                cleared(schema.options()).with(KEY, request.getDstSft())));
  }

  private void setOnFamily(ModifyColumnStoreFileTrackerRequest request) {
    Bytes name = Protos.bytes(request.getFamily());
    admin.alterTable(
        checked(request.getTableName(), request.getDstSft()),
        schema -> {
          schema.requireFamily(name);
          Options options = cleared(schema.family(name).orElseThrow().options());
          SortedMap<String, String> configuration = new TreeMap<>(options.configuration());
          configuration.put(KEY, request.getDstSft());
          return schema.withFamily(
              new FamilySchema(name, new Options(options.attributes(), configuration)));
        });
  }

  private TableName checked(HBaseProtos.TableName name, String tracker) {
    TableStatus table = admin.table(SchemaMessages.decode(name));
    table.requireEnabled();
    if (!tracker.equalsIgnoreCase("DEFAULT") && !tracker.equalsIgnoreCase("FILE")) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A store file tracker is DEFAULT or FILE, not '%s'.", Bytes.of(tracker).brief());
    }
    return table.name();
  }

  private static Options cleared(Options options) {
    Predicate<String> isOfTracker = key -> key.equals(KEY) || key.startsWith(MIGRATION_PREFIX);
    SortedMap<Bytes, Bytes> attributes = new TreeMap<>(options.attributes());
    attributes.keySet().removeIf(key -> isOfTracker.test(key.toText()));
    SortedMap<String, String> configuration = new TreeMap<>(options.configuration());
    configuration.keySet().removeIf(isOfTracker);
    return new Options(attributes, configuration);
  }
}

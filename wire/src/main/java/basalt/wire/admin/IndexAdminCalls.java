package basalt.wire.admin;

import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.index.IndexDefinition;
import basalt.api.index.IndexSchema;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import basalt.wire.rpc.MessageService;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.ModifyTableRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.ModifyTableResponse;

/**
 * Two methods that Basalt adds to MasterService, both ends. They borrow the messages of
 * ModifyTable, for their nonces: the descriptor has only the index, or only its name.
 */
record IndexAdminCalls(Admin admin, Procedures procedures) {
  private static final String CREATE = "BasaltCreateIndex";
  private static final String DROP = "BasaltDropIndex";
  private static final String NAME = "NAME";

  void register(MessageService service) {
    add(
        service,
        CREATE,
        table -> {
          List<IndexDefinition> indexes = IndexDefinition.of(table);
          if (indexes.size() != 1) {
            throw ErrorCode.INVALID_ARGUMENT.exception("%s takes one index.", CREATE);
          }
          admin.createIndex(table.name(), indexes.get(0).schema());
        });
    add(
        service,
        DROP,
        table -> admin.dropIndex(table.name(), table.options().text(NAME).orElse("")));
  }

  private void add(MessageService service, String method, Consumer<TableSchema> change) {
    procedures.add(
        service,
        method,
        ModifyTableRequest.parser(),
        ModifyTableResponse.getDefaultInstance(),
        request -> change.accept(SchemaMessages.decode(request.getTableSchema())));
  }

  static void create(MasterCalls calls, TableName table, IndexSchema index) {
    send(
        calls,
        CREATE,
        IndexDefinition.replaceAll(bare(table), List.of(new IndexDefinition(0, index, null))));
  }

  static void drop(MasterCalls calls, TableName table, String index) {
    send(calls, DROP, bare(table).with(NAME, index));
  }

  private static TableSchema bare(TableName table) {
    return new TableSchema(table, List.of(), Options.NONE);
  }

  private static void send(MasterCalls calls, String method, TableSchema table) {
    calls.change(
        method,
        ModifyTableRequest.newBuilder()
            .setTableName(SchemaMessages.encode(table.name()))
            .setTableSchema(SchemaMessages.encode(table)),
        ModifyTableResponse.parser());
  }
}

package basalt.server;

import static java.util.Objects.requireNonNullElse;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.access.Action;
import basalt.api.access.Grant;
import basalt.api.access.Policy;
import basalt.api.access.PolicyChange;
import basalt.api.access.PolicyCodec;
import basalt.api.access.Scope;
import basalt.api.admin.Namespace;
import basalt.api.codec.UntaggedWriter;
import basalt.api.index.IndexSchema;
import basalt.api.schema.TableSchema;
import basalt.wire.CellBlockWriter;
import basalt.wire.Protos;
import basalt.wire.admin.SchemaMessages;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RegistryProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;
import org.apache.hbase.thirdparty.com.google.protobuf.BytesValue;
import org.apache.hbase.thirdparty.com.google.protobuf.Descriptors;
import org.apache.hbase.thirdparty.com.google.protobuf.DynamicMessage;
import org.apache.hbase.thirdparty.com.google.protobuf.Int64Value;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.apache.hbase.thirdparty.com.google.protobuf.UnknownFieldSet;
import org.jspecify.annotations.Nullable;

/** Makes, from its descriptor, a request for any RPC method that is about the test's table. */
record SampleRequests(TableSchema schema, RegionInfo region) {
  private static final List<Descriptors.ServiceDescriptor> SERVICES =
      List.of(
          MasterProtos.MasterService.getDescriptor(), AdminProtos.AdminService.getDescriptor(),
          ClientProtos.ClientService.getDescriptor(),
              RegistryProtos.ClientMetaService.getDescriptor());

  /** The optional fields without which a request would be refused before its rights are checked. */
  private static final Set<String> FILLED =
      Set.of(
          "table_name",
          "table_names",
          "snapshot",
          "region",
          "scan",
          "table",
          "instance",
          "regionAction",
          "action",
          "mutation",
          "row",
          "mutate_type",
          "table_permission",
          "permission",
          "user_name",
          "switch_types",
          "number_of_rows");

  static final TableName TABLE = TableName.of("shop:ledger");
  static final Scope OPEN_COLUMN = Scope.of(TABLE, Bytes.of("f"), Bytes.of("open"));
  static final Grant GRANT = new Grant("other", Scope.of(TABLE), Set.of(Action.EXEC));
  static final IndexSchema INDEX =
      IndexSchema.on("by_hidden", IndexSchema.Column.of("f", "hidden")).asLocal();

  private static final Shipment SHIPMENT =
      new Shipment()
          .entry(
              TABLE,
              1,
              1,
              new Cell(
                  Bytes.of("shipped"),
                  Bytes.of("f"),
                  Bytes.of("hidden"),
                  1,
                  CellType.PUT,
                  Bytes.EMPTY));

  /** Returns the cell block that goes with a method's request, if any. */
  static @Nullable CellBlockWriter cellsOf(String method) {
    return method.equals("ReplicateWALEntry") ? SHIPMENT.cells() : null;
  }

  /** Some methods of HBase 1 have no descriptor, or the name of another service's method. */
  Message of(String service, String method) {
    ByteString specifier = Protos.region(region.name()).toByteString();
    return switch (service + "." + method) {
      case "AdminService.SplitRegion" -> BytesValue.of(specifier);
      case "ClientMetaService.GetTableState" -> bytes(Bytes.of(TABLE.toString()));
      case "MasterService.DispatchMergingRegions" ->
          BytesValue.of(specifier).toBuilder()
              .setUnknownFields(
                  UnknownFieldSet.newBuilder().mergeLengthDelimitedField(2, specifier).build())
              .build();
      default -> of(method);
    };
  }

  Message of(String method) {
    return switch (method) {
      case "BasaltTraffic" -> Int64Value.of(60_000);
      case "BasaltCancelQuery" -> bytes(Bytes.of(1));
      case "BasaltCutPoints" ->
          bytes(new UntaggedWriter().putBytes(region.name()).putInt(2).toBytes());
      case "BasaltChangePolicy" -> bytes(PolicyCodec.encode(new PolicyChange.Revoke(GRANT)));
      case "BasaltCreateOnPeers" -> bytes(Bytes.of(TABLE.toString()));
      case "BasaltGrants" -> bytes(PolicyCodec.encode(GRANT.scope()));
      case "BasaltHolds" -> bytes(PolicyCodec.encode(Policy.EMPTY.withGrants(List.of(GRANT))));
      case "ReplicateWALEntry" -> SHIPMENT.request();
      case "BasaltCreateIndex", "BasaltDropIndex" -> of("ModifyTable");
      default ->
          SERVICES.stream()
              .flatMap(service -> Stream.ofNullable(service.findMethodByName(method)))
              .findFirst()
              .map(found -> fill(found.getInputType()))
              .orElse(bytes(Bytes.EMPTY));
    };
  }

  private static Message bytes(Bytes bytes) {
    return BytesValue.of(Protos.byteString(bytes));
  }

  private Message fill(Descriptors.Descriptor type) {
    Message known =
        switch (type.getName()) {
          case "TableName" -> SchemaMessages.encode(TABLE);
          case "TableSchema" -> SchemaMessages.encode(schema);
          case "ColumnFamilySchema" -> SchemaMessages.encode(schema.families().get(0));
          case "NamespaceDescriptor" -> SchemaMessages.encode(Namespace.of(TABLE.namespace()));
          case "RegionSpecifier" -> Protos.region(region.name());
          case "RegionInfo" ->
              HBaseProtos.RegionInfo.newBuilder()
                  .setRegionId(region.id())
                  .setTableName(SchemaMessages.encode(TABLE))
                  .setEndKey(Protos.byteString(region.range().end()))
                  .build();
          case "MutationProto" ->
              ClientProtos.MutationProto.newBuilder()
                  .setRow(ByteString.copyFromUtf8("gone"))
                  .setMutateType(ClientProtos.MutationProto.MutationType.DELETE)
                  .build();
          default -> null;
        };
    if (known != null) {
      return known;
    }
    DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
    for (Descriptors.FieldDescriptor field : type.getFields()) {
      boolean isWanted =
          field.isRequired()
              || FILLED.contains(field.getName())
              || type.getName().equals("GetUserPermissionsRequest");
      if (isWanted && field.isRepeated()) {
        message.addRepeatedField(field, valueOf(field));
      } else if (isWanted) {
        message.setField(field, valueOf(field));
      }
    }
    return message.build();
  }

  private Object valueOf(Descriptors.FieldDescriptor field) {
    return switch (field.getJavaType()) {
      case MESSAGE -> fill(field.getMessageType());
      case STRING -> textOf(field.getName());
      case BYTE_STRING -> ByteString.copyFromUtf8(textOf(field.getName()));
      case BOOLEAN -> true;
      case INT -> 1;
      case ENUM ->
          requireNonNullElse(
              field.getEnumType().findValueByName("Table"), field.getEnumType().getValues().get(0));
      default -> field.getDefaultValue();
    };
  }

  private static String textOf(String field) {
    return switch (field) {
      case "namespaceName" -> TABLE.namespace();
      case "table", "instance" -> TABLE.toString();
      case "name" -> "before";
      case "signature" -> "flush-table-proc";
      case "dst_sft" -> "DEFAULT";
      case "family" -> "f";
      case "column_family", "column_qualifier" -> "";
      case "row" -> "amy";
      default -> "other";
    };
  }
}

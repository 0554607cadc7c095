package basalt.wire.admin;

import static basalt.wire.Protos.byteString;
import static basalt.wire.Protos.bytes;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.api.admin.Namespace;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;

/** Schemas and their names, to and from messages. Nothing is added or lost either way. */
public final class SchemaMessages {
  private SchemaMessages() {}

  public static TableName decode(HBaseProtos.TableName message) {
    String namespace = message.getNamespace().toStringUtf8();
    return new TableName(
        namespace.isEmpty() ? TableName.DEFAULT_NAMESPACE : namespace,
        message.getQualifier().toStringUtf8());
  }

  public static TableSchema decode(HBaseProtos.TableSchema message) {
    return new TableSchema(
        decode(message.getTableName()),
        message.getColumnFamiliesList().stream().map(SchemaMessages::decode).toList(),
        options(message.getAttributesList(), message.getConfigurationList()));
  }

  public static FamilySchema decode(HBaseProtos.ColumnFamilySchema message) {
    return new FamilySchema(
        bytes(message.getName()),
        options(message.getAttributesList(), message.getConfigurationList()));
  }

  public static Namespace decode(HBaseProtos.NamespaceDescriptor message) {
    return new Namespace(
        message.getName().toStringUtf8(), configuration(message.getConfigurationList()));
  }

  public static HBaseProtos.TableName encode(TableName name) {
    return HBaseProtos.TableName.newBuilder()
        .setNamespace(ByteString.copyFromUtf8(name.namespace()))
        .setQualifier(ByteString.copyFromUtf8(name.qualifier()))
        .build();
  }

  public static HBaseProtos.TableSchema encode(TableSchema schema) {
    return HBaseProtos.TableSchema.newBuilder()
        .setTableName(encode(schema.name()))
        .addAllColumnFamilies(schema.families().stream().map(SchemaMessages::encode).toList())
        .addAllAttributes(attributePairs(schema.options()))
        .addAllConfiguration(pairs(schema.options().configuration()))
        .build();
  }

  public static HBaseProtos.ColumnFamilySchema encode(FamilySchema family) {
    return HBaseProtos.ColumnFamilySchema.newBuilder()
        .setName(byteString(family.name()))
        .addAllAttributes(attributePairs(family.options()))
        .addAllConfiguration(pairs(family.options().configuration()))
        .build();
  }

  public static HBaseProtos.NamespaceDescriptor encode(Namespace namespace) {
    return HBaseProtos.NamespaceDescriptor.newBuilder()
        .setName(ByteString.copyFromUtf8(namespace.name()))
        .addAllConfiguration(pairs(namespace.configuration()))
        .build();
  }

  static SortedMap<String, String> configuration(List<HBaseProtos.NameStringPair> pairs) {
    SortedMap<String, String> configuration = new TreeMap<>();
    pairs.forEach(pair -> configuration.put(pair.getName(), pair.getValue()));
    return configuration;
  }

  private static Options options(
      List<HBaseProtos.BytesBytesPair> pairs, List<HBaseProtos.NameStringPair> configuration) {
    SortedMap<Bytes, Bytes> attributes = new TreeMap<>();
    pairs.forEach(pair -> attributes.put(bytes(pair.getFirst()), bytes(pair.getSecond())));
    return new Options(attributes, configuration(configuration));
  }

  private static List<HBaseProtos.BytesBytesPair> attributePairs(Options options) {
    return options.attributes().entrySet().stream()
        .map(
            entry ->
                HBaseProtos.BytesBytesPair.newBuilder()
                    .setFirst(byteString(entry.getKey()))
                    .setSecond(byteString(entry.getValue()))
                    .build())
        .toList();
  }

  private static List<HBaseProtos.NameStringPair> pairs(Map<String, String> configuration) {
    return configuration.entrySet().stream()
        .map(
            entry ->
                HBaseProtos.NameStringPair.newBuilder()
                    .setName(entry.getKey())
                    .setValue(entry.getValue())
                    .build())
        .toList();
  }
}

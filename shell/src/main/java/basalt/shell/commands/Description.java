package basalt.shell.commands;

import basalt.api.admin.TableStatus;
import basalt.api.index.IndexDefinition;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import basalt.shell.language.ScriptValue;
import basalt.shell.output.Printer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What {@code describe} shows of a table. */
final class Description {
  /** HBase shows these for every family, in this order. */
  private static final List<String> ALWAYS_SHOWN =
      List.of(
          "VERSIONS=1",
          "KEEP_DELETED_CELLS=FALSE",
          "DATA_BLOCK_ENCODING=NONE",
          "TTL=",
          "MIN_VERSIONS=0",
          "REPLICATION_SCOPE=0",
          "BLOOMFILTER=ROW",
          "IN_MEMORY=false",
          "COMPRESSION=NONE",
          "BLOCKCACHE=true",
          "BLOCKSIZE=65536");

  private Description() {}

  static ScriptValue show(Invocation call) {
    TableStatus table = call.admin().table(call.lastTableName());
    TableSchema schema = IndexDefinition.replaceAll(table.schema(), List.of());
    Printer out = call.out();
    out.line("Table " + schema.name() + " is " + (table.enabled() ? "ENABLED" : "DISABLED"));
    Map<String, String> attributes = attributes(schema.options());
    String tableOptions =
        format(
            attributes,
            key ->
                SchemaEditor.TABLE_OPTIONS.contains(key)
                    || key.startsWith("coprocessor$")
                    || key.equals("IS_META"),
            schema.options());
    out.line(
        schema.name()
            + (tableOptions.isEmpty() ? "" : ", {TABLE_ATTRIBUTES => {" + tableOptions + "}}"));
    out.line("COLUMN FAMILIES DESCRIPTION");
    Map<String, ScriptValue> families = new HashMap<>();
    for (FamilySchema family : schema.families()) {
      Map<String, String> options = optionsOf(family);
      out.line(
          "{NAME => '"
              + out.show(family.name())
              + "', "
              + format(options, SchemaEditor.FAMILY_OPTIONS::contains, family.options())
              + "}");
      out.line("");
      families.put(family.name().toString(), hash(call, options));
    }
    out.footer(families.size());
    return call.hash(
        Map.of(
            "name",
            ScriptValue.of(schema.name().toString()),
            "enabled",
            ScriptValue.of(table.enabled()),
            "options",
            hash(call, attributes),
            "families",
            call.hash(families)));
  }

  private static Map<String, String> optionsOf(FamilySchema family) {
    Map<String, String> options = new LinkedHashMap<>();
    ALWAYS_SHOWN.stream()
        .map(pair -> pair.split("=", 2))
        .forEach(pair -> options.put(pair[0], pair[1]));
    options.putAll(attributes(family.options()));
    options.put("TTL", TimeToLive.show(family.ttlMillis()));
    return options;
  }

  private static Map<String, String> attributes(Options options) {
    Map<String, String> attributes = new LinkedHashMap<>();
    options.attributes().forEach((key, value) -> attributes.put(key.toString(), value.toString()));
    return attributes;
  }

  private static String format(
      Map<String, String> attributes, Predicate<String> isOption, Options options) {
    List<String> parts = new ArrayList<>();
    Map<String, String> metadata = new LinkedHashMap<>();
    attributes.forEach(
        (key, value) -> {
          if (isOption.test(key)) {
            parts.add(key + " => '" + value + "'");
          } else {
            metadata.put(key, value);
          }
        });
    addNested(parts, "METADATA", metadata);
    addNested(parts, "CONFIGURATION", options.configuration());
    return String.join(", ", parts);
  }

  private static void addNested(List<String> parts, String name, Map<String, String> pairs) {
    if (!pairs.isEmpty()) {
      parts.add(
          pairs.entrySet().stream()
              .map(pair -> "'" + pair.getKey() + "' => '" + pair.getValue() + "'")
              .collect(Collectors.joining(", ", name + " => {", "}")));
    }
  }

  static ScriptValue hash(Invocation call, Map<String, String> texts) {
    return call.hash(
        texts.entrySet().stream()
            .collect(
                Collectors.toMap(Map.Entry::getKey, entry -> ScriptValue.of(entry.getValue()))));
  }
}

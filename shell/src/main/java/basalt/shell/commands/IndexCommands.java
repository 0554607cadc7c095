package basalt.shell.commands;

import basalt.api.Bytes;
import basalt.api.ColumnName;
import basalt.api.TableName;
import basalt.api.index.IndexDefinition;
import basalt.api.index.IndexSchema;
import basalt.shell.language.Argument;
import basalt.shell.language.ScriptValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Creating, listing and dropping secondary indexes. {@link ReadCommands} reads through them. */
final class IndexCommands {
  private IndexCommands() {}

  static void addTo(Commands commands) {
    commands.addAction("create_index", IndexCommands::create);
    commands.add("list_indexes", IndexCommands::list);
    commands.addAction(
        "drop_index",
        call -> call.admin().dropIndex(call.tableName(), call.last("an index").text()));
  }

  private static void create(Invocation call) {
    TableName table = call.tableName();
    String name = call.next("a name for the index").text();
    List<IndexSchema.Column> indexed =
        Stream.concat(
                Stream.of(call.next("a column")),
                Stream.generate(call::optional)
                    .takeWhile(Optional::isPresent)
                    .map(Optional::orElseThrow))
            .flatMap(columns -> columns.flatten().stream())
            .map(IndexCommands::column)
            .toList();
    Keywords keywords = call.keywords(Keywords.names("COVERED DESCENDING LOCAL UNIQUE WAIT"));
    List<IndexSchema.Column> descending = columns(keywords, "DESCENDING");
    if (!indexed.containsAll(descending)) {
      throw keywords.get("DESCENDING").orElseThrow().expected("some of the indexed columns");
    }
    boolean waits = keywords.flag("WAIT", false);
    call.admin()
        .createIndex(
            table,
            new IndexSchema(
                name,
                indexed.stream()
                    .map(column -> new IndexSchema.Part(column, descending.contains(column)))
                    .toList(),
                columns(keywords, "COVERED"),
                keywords.flag("LOCAL", false),
                false,
                keywords.flag("UNIQUE", false)));
    if (waits) {
      call.admin().awaitIndex(table, name);
    }
  }

  private static List<IndexSchema.Column> columns(Keywords keywords, String key) {
    return keywords.get(key).stream()
        .flatMap(columns -> columns.flatten().stream())
        .map(IndexCommands::column)
        .toList();
  }

  private static IndexSchema.Column column(Argument argument) {
    ColumnName column = ColumnName.parse(argument.bytes());
    return new IndexSchema.Column(
        column.family(),
        column.qualifier().orElseThrow(() -> argument.expected("a column, as 'family:qualifier'")));
  }

  private static ScriptValue list(Invocation call) {
    List<IndexDefinition> indexes =
        IndexDefinition.of(call.admin().table(call.lastTableName()).schema());
    Map<String, ScriptValue> results = new HashMap<>();
    call.out().row("INDEX", "DEFINITION + STATE");
    for (IndexDefinition index : indexes) {
      IndexSchema schema = index.schema();
      List<String> parts =
          schema.parts().stream()
              .map(part -> show(part.source()) + (part.descending() ? " DESC" : ""))
              .toList();
      List<String> covered = schema.covered().stream().map(IndexCommands::show).toList();
      call.out()
          .row(
              " " + call.out().show(Bytes.of(index.name())),
              (schema.local() ? "local" : schema.unique() ? "unique" : "global")
                  + " on "
                  + String.join(", ", parts)
                  + (covered.isEmpty() ? "" : " covering " + String.join(", ", covered))
                  + ": "
                  + state(index));
      results.put(
          index.name(),
          call.hash(
              Map.of(
                  "parts",
                  ScriptValue.ofTexts(parts),
                  "covered",
                  ScriptValue.ofTexts(covered),
                  "local",
                  ScriptValue.of(schema.local()),
                  "unique",
                  ScriptValue.of(schema.unique()),
                  "ready",
                  ScriptValue.of(index.status().ready()),
                  "progress",
                  new ScriptValue.Real(index.status().progress()))));
    }
    call.out().footer(indexes.size());
    return call.hash(results);
  }

  private static String show(IndexSchema.Source source) {
    if (source instanceof IndexSchema.Computed computed) {
      return computed.text();
    }
    return source instanceof IndexSchema.Column column
        ? column.family() + ":" + column.qualifier()
        : "key field " + ((IndexSchema.KeyField) source).fields().size();
  }

  private static String state(IndexDefinition index) {
    IndexDefinition.Build build = index.build();
    if (build == null) {
      return "ready";
    }
    return "building, "
        + (int) (100 * build.progress())
        + "% done"
        + (build.obstacle().isEmpty() ? "" : ". " + build.obstacle());
  }
}

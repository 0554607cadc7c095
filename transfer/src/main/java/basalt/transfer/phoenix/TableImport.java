package basalt.transfer.phoenix;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.TableName;
import basalt.api.admin.TableStatus;
import basalt.api.index.IndexStatus;
import basalt.api.schema.TableSchema;
import basalt.sql.catalog.TableDef;
import basalt.sql.catalog.ViewDef;
import basalt.transfer.Counts;
import basalt.transfer.Progress;
import basalt.transfer.Statements;
import basalt.transfer.TranslatedCopy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Brings one table over, with its views and indexes. Each step can be repeated.
 *
 * @param rehearsed the schema that the copy starts with
 */
record TableImport(SourceTables hbase, PhoenixNode root, TableSchema rehearsed, Database target) {
  /** The option that names the cluster from which a table came. */
  private static final String SOURCE = "PHOENIX_SOURCE";

  /** The option that a copy has until its rows are verified and its indexes built. */
  private static final String UNFINISHED = "IMPORTING_PHOENIX";

  /** Returns why it would harm what Basalt has, given the names there and their tenants. */
  List<String> clashes(Set<Map.Entry<TableName, String>> taken) {
    Optional<TableSchema> existing = existing();
    if (existing.isEmpty()) {
      return root.withViews()
          .map(PhoenixNode::entry)
          .filter(entry -> isTaken(entry.name(), taken))
          .map(entry -> entry + ": Basalt has a table or view of that name.")
          .toList();
    }
    if (!existing.get().options().text(SOURCE).equals(Optional.of(hbase.id()))) {
      return List.of(root.entry() + ": Basalt has a table of that name, from elsewhere.");
    }
    return isFinished(existing.get()) || shapeOf(existing.get()).equals(shapeOf(rehearsed))
        ? List.of()
        : List.of(
            root.entry()
                + ": Its unfinished copy has other columns or views. Drop the copy with CASCADE.");
  }

  private static boolean isTaken(PhoenixName name, Set<Map.Entry<TableName, String>> taken) {
    return taken.contains(Map.entry(name.inBasalt(), name.tenant()))
        || taken.contains(Map.entry(name.inBasalt(), ""));
  }

  private static List<Object> shapeOf(TableSchema schema) {
    return TableDef.of(schema).stream()
        .<Object>flatMap(
            table ->
                Stream.concat(
                    table.columns().stream(),
                    table.views().stream().map(view -> view.withIndexes(Map.of()))))
        .toList();
  }

  private Optional<TableSchema> existing() {
    return target.admin().findTable(rehearsed.name()).map(TableStatus::schema);
  }

  private static boolean isFinished(TableSchema copy) {
    return copy.options().text(UNFINISHED).isEmpty();
  }

  Counts run(Progress progress) {
    Optional<TableSchema> existing = existing();
    // Its rows may have changed in Basalt since, and must not be written over.
    if (existing.filter(TableImport::isFinished).isPresent()) {
      progress.note(
          "An earlier run imported %s, so it is left as it is. To import it anew, drop it first."
              .formatted(root.entry()));
      return new Counts().add("tables imported earlier", 1);
    }
    progress.note("Importing %s.".formatted(root.entry()));
    if (!root.entry().header().text("AUTO_PARTITION_SEQ").isEmpty()) {
      progress.note("Its AUTO_PARTITION_SEQ is left behind: give each new view its own WHERE.");
    }
    TableDef definition = TableDef.of(rehearsed).orElseThrow();
    if (existing.isEmpty()) {
      create(definition);
    }
    Counts counts = copyRows(definition, progress);
    long indexes = buildIndexes(progress);
    target
        .admin()
        .alterTable(
            rehearsed.name(),
            copy ->
                new TableSchema(copy.name(), copy.families(), copy.options().without(UNFINISHED)));
    return counts
        .add(PhoenixImport.TABLES, 1)
        .add(PhoenixImport.VIEWS, definition.views().size())
        .add(PhoenixImport.INDEXES, indexes);
  }

  private void create(TableDef definition) {
    Stream.concat(Stream.of(rehearsed.name()), definition.views().stream().map(ViewDef::name))
        .map(TableName::namespace)
        .distinct()
        .forEach(target.admin()::ensureNamespace);
    target
        .admin()
        .createTable(
            rehearsed.with(SOURCE, hbase.id()).with(UNFINISHED, "true"),
            root.entry().saltBuckets() > 0
                ? List.of()
                : hbase.database().admin().splitKeys(root.entry().stored()));
  }

  private Counts copyRows(TableDef definition, Progress progress) {
    TableSchema source = hbase.familiesOf(root.entry().stored());
    boolean expires =
        source.families().stream().anyMatch(family -> family.ttlMillis() < Mutation.FOREVER);
    try {
      return new TranslatedCopy(
              hbase.database(),
              source,
              target,
              rehearsed.name(),
              new RowTranslation(root, definition, expires)::apply,
              progress)
          .run(hbase.id());
    } catch (BasaltException e) {
      if (e.code() != ErrorCode.CONSTRAINT_VIOLATED) {
        throw e;
      }
      throw new BasaltException(
          e.code(),
          "%s Stop whatever writes to %s, drop the copy with CASCADE, and run this again."
              .formatted(e.getMessage(), root.entry()),
          e);
    }
  }

  private long buildIndexes(Progress progress) {
    long count = 0;
    try (Statements statements = new Statements(target)) {
      for (PhoenixNode node : root.withViews().toList()) {
        for (PhoenixEntry index : node.indexes()) {
          progress.note("Building %s.".formatted(index));
          statements.run(index.name().tenant(), Definitions.ofIndex(index, node, true));
          count++;
        }
      }
    }
    // Those that an interrupted run created may still be filling.
    for (IndexStatus index : IndexStatus.of(existing().orElseThrow())) {
      target.admin().awaitIndex(rehearsed.name(), index.schema().name());
    }
    return count;
  }
}

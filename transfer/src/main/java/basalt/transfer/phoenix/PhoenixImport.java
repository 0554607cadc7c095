package basalt.transfer.phoenix;

import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.Spelling;
import basalt.api.TableName;
import basalt.sql.catalog.SqlCatalog;
import basalt.sql.sequence.Sequence;
import basalt.sql.sequence.SequenceName;
import basalt.sql.sequence.Sequences;
import basalt.transfer.Counts;
import basalt.transfer.Progress;
import basalt.transfer.Statements;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Brings tables, with their views and indexes, and sequences from a running Phoenix. It changes
 * nothing unless all that is chosen can be defined, and harms nothing that Basalt has.
 */
public final class PhoenixImport {
  static final String TABLES = "tables imported";
  static final String VIEWS = "views created";
  static final String INDEXES = "indexes built";

  private static final int MAX_PROBLEMS_SHOWN = 50;

  private final SourceTables hbase;
  private final Database target;
  private final List<String> chosen;
  private final List<String> leftOut;
  private final Progress progress;

  /**
   * Takes names as Phoenix's catalog spells them, or as SQL would without quotes.
   *
   * @param chosen tables and sequences, or none for all
   * @param leftOut tables, views, indexes and sequences, of any tenant
   */
  public PhoenixImport(
      SourceTables hbase,
      Database target,
      List<String> chosen,
      List<String> leftOut,
      Progress progress) {
    this.hbase = hbase;
    this.target = target;
    this.chosen = chosen;
    this.leftOut = leftOut;
    this.progress = progress;
  }

  /**
   * Checks all that is chosen, and returns the import itself.
   *
   * @param scratch an empty database, in which the definitions are tried. The import needs none.
   */
  public Supplier<Counts> prepare(Database scratch) {
    PhoenixCatalog catalog = new PhoenixCatalog(hbase);
    List<PhoenixSequence> sequences = catalog.sequences();
    requireKnownNames(catalog, sequences.stream().map(PhoenixSequence::name).toList());
    List<TableImport> tables =
        plan(
            catalog.tables(this::isLeftOut).stream()
                .filter(table -> isWanted(table.entry().name()))
                .toList(),
            wanted(sequences),
            scratch);
    return () -> run(catalog, tables, wanted(sequences));
  }

  private Counts run(
      PhoenixCatalog catalog, List<TableImport> tables, List<PhoenixSequence> sequences) {
    Counts counts = new Counts().add(TABLES, 0).add(VIEWS, 0).add(INDEXES, 0);
    // Before the rows, so that no table is usable without them; and after, so that they are past
    // every value in a row.
    bring(sequences);
    tables.forEach(table -> counts.addAll(table.run(progress)));
    List<PhoenixSequence> latest = wanted(catalog.sequences());
    bring(latest);
    return counts.add("sequences imported", latest.size());
  }

  private boolean isLeftOut(PhoenixName name) {
    return leftOut.stream().anyMatch(name::isCalled);
  }

  private boolean isWanted(PhoenixName name) {
    return !isLeftOut(name) && (chosen.isEmpty() || chosen.stream().anyMatch(name::isCalled));
  }

  private List<PhoenixSequence> wanted(List<PhoenixSequence> sequences) {
    return sequences.stream().filter(sequence -> isWanted(sequence.name())).toList();
  }

  private void requireKnownNames(PhoenixCatalog catalog, List<PhoenixName> sequences) {
    Stream<PhoenixName> tables =
        catalog.tables(name -> false).stream().map(table -> table.entry().name());
    requireAmong(chosen, Stream.concat(tables, sequences.stream()).toList(), "table or sequence");
    requireAmong(
        leftOut,
        Stream.concat(catalog.names().stream(), sequences.stream()).toList(),
        "table, view, index or sequence");
  }

  private static void requireAmong(List<String> words, List<PhoenixName> names, String kind) {
    for (String word : words) {
      if (names.stream().noneMatch(name -> name.isCalled(word))) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "Phoenix has no %s %s.%s",
            kind, word, Spelling.hint(word, names.stream().map(PhoenixName::dotted).toList()));
      }
    }
  }

  private List<TableImport> plan(
      List<PhoenixNode> tables, List<PhoenixSequence> sequences, Database scratch) {
    List<TableImport> imports = new ArrayList<>();
    try (Statements statements = new Statements(scratch)) {
      Rehearsal rehearsal = new Rehearsal(scratch, statements, hbase);
      for (PhoenixNode table : tables) {
        rehearsal
            .ofTable(table)
            .ifPresent(schema -> imports.add(new TableImport(hbase, table, schema, target)));
      }
      sequences.forEach(rehearsal::ofSequence);
      refuse(rehearsal.problems());
    }
    refuse(clashes(imports, sequences));
    return imports;
  }

  private List<String> clashes(List<TableImport> tables, List<PhoenixSequence> sequences) {
    Set<Map.Entry<TableName, String>> taken = new HashSet<>();
    target.admin().tables().forEach(table -> taken.add(Map.entry(table.name(), "")));
    new SqlCatalog(target.admin())
        .allListed()
        .forEach(relation -> taken.add(Map.entry(relation.name(), relation.owner())));
    List<String> clashes = new ArrayList<>();
    tables.forEach(table -> clashes.addAll(table.clashes(taken)));
    Map<SequenceName, Sequence> existing = existingSequences();
    for (PhoenixSequence sequence : sequences) {
      Sequence other = existing.get(sequence.inBasalt());
      if (other != null && !sequence.countsLike(other)) {
        clashes.add(
            "sequence %s: Basalt has one of that name, which counts in another way."
                .formatted(sequence.name()));
      }
    }
    return clashes;
  }

  private static void refuse(List<String> problems) {
    if (!problems.isEmpty()) {
      int hidden = problems.size() - MAX_PROBLEMS_SHOWN;
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Nothing was imported, because of these:\n  %s%s\nLeave each out with --without NAME, or"
              + " name the tables that you want.",
          problems.stream().limit(MAX_PROBLEMS_SHOWN).collect(Collectors.joining("\n  ")),
          hidden > 0 ? "\n  and " + hidden + " more" : "");
    }
  }

  private Map<SequenceName, Sequence> existingSequences() {
    try (Sequences sequences = new Sequences(target, new SqlCatalog(target.admin()))) {
      return sequences.all();
    }
  }

  private void bring(List<PhoenixSequence> sequences) {
    Map<SequenceName, Sequence> existing = existingSequences();
    try (Statements statements = new Statements(target)) {
      for (PhoenixSequence sequence : sequences) {
        sequence
            .statements(Optional.ofNullable(existing.get(sequence.inBasalt())))
            .forEach(sql -> statements.run(sequence.name().tenant(), sql));
      }
    }
  }
}

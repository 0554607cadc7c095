package basalt.transfer.phoenix;

import basalt.api.ErrorCode;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What Phoenix's SYSTEM.CATALOG held when it was read. */
final class PhoenixCatalog {
  private static final String SYSTEM = "SYSTEM";

  private final SourceTables hbase;
  private final boolean hasNamespaces;
  private final Map<PhoenixName, PhoenixEntry> entries = new LinkedHashMap<>();

  /** The views and indexes, by what they are on. */
  private final Map<PhoenixName, List<PhoenixEntry>> children = new HashMap<>();

  PhoenixCatalog(SourceTables hbase) {
    this.hbase = hbase;
    hasNamespaces = hbase.exists(new TableName(SYSTEM, "CATALOG"));
    if (!hbase.exists(systemTable("CATALOG"))) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "That HBase has no table SYSTEM.CATALOG or SYSTEM:CATALOG that you can see, so Phoenix"
              + " has not run on it. For a plain table, use 'basalt import hbase'.");
    }
    read("CATALOG", false).stream()
        .collect(Collectors.groupingBy(PhoenixName::of, LinkedHashMap::new, Collectors.toList()))
        .forEach(this::add);
    // Phoenix's links carry no more than such a name.
    Map<List<String>, PhoenixName> byDotted = new HashMap<>();
    entries.keySet().forEach(name -> byDotted.put(List.of(name.tenant(), name.dotted()), name));
    for (PhoenixEntry entry : entries.values()) {
      parentOf(entry)
          .flatMap(
              parent ->
                  Stream.of(parent, parent.replace(':', '.'))
                      .flatMap(
                          dotted ->
                              Stream.of(
                                  List.of(tenantOfParent(entry), dotted), List.of("", dotted)))
                      .flatMap(key -> Stream.ofNullable(byDotted.get(key)))
                      .filter(name -> !name.equals(entry.name()))
                      .findFirst())
          .ifPresent(name -> children.computeIfAbsent(name, any -> new ArrayList<>()).add(entry));
    }
  }

  private TableName systemTable(String name) {
    return TableName.of(SYSTEM + (hasNamespaces ? ":" : ".") + name);
  }

  private List<SystemRow> read(String name, boolean isSalted) {
    TableName table = systemTable(name);
    try (RowScanner rows = hbase.toRead(table).table(table).scan(Scan.ALL)) {
      return rows.stream().map(row -> new SystemRow(row, isSalted)).toList();
    }
  }

  private void add(PhoenixName name, List<SystemRow> rows) {
    SystemRow header = rows.get(0);
    if (!header.keyField(3).isEmpty() || !header.keyField(4).isEmpty()) {
      return;
    }
    Predicate<SystemRow> isLink = row -> row.bytes(PhoenixEntry.LINK_TYPE).isPresent();
    List<PhoenixColumn> columns =
        rows.stream()
            .filter(row -> !row.keyField(3).isEmpty() && row.bytes("DATA_TYPE").isPresent())
            .filter(isLink.negate())
            .map(PhoenixColumn::new)
            .sorted(Comparator.comparingInt(PhoenixColumn::position))
            .toList();
    entries.put(
        name, new PhoenixEntry(name, header, columns, rows.stream().filter(isLink).toList()));
  }

  private static Optional<String> parentOf(PhoenixEntry entry) {
    if (entry.isIndex()) {
      String table = entry.header().text("DATA_TABLE_NAME");
      return Optional.of(new PhoenixName("", entry.name().schema(), table).dotted());
    }
    return entry
        .link(PhoenixEntry.LINK_TO_VIEW)
        .or(() -> entry.link(PhoenixEntry.LINK_TO_TABLE))
        .filter(link -> entry.isDerivedView())
        .map(link -> link.keyField(4));
  }

  private static String tenantOfParent(PhoenixEntry entry) {
    return entry.isIndex() || entry.link(PhoenixEntry.LINK_TO_VIEW).isPresent()
        ? entry.name().tenant()
        : "";
  }

  /** Returns the names of all tables, views and indexes. */
  Set<PhoenixName> names() {
    return entries.keySet();
  }

  /** Returns the users' tables, with all on them but what is to be left out and what is on that. */
  List<PhoenixNode> tables(Predicate<PhoenixName> isLeftOut) {
    return entries.values().stream()
        .filter(entry -> entry.isStored() && !isLeftOut.test(entry.name()))
        .filter(entry -> !entry.name().schema().equals(SYSTEM))
        .map(entry -> nodeOf(entry, List.of(), isLeftOut))
        .toList();
  }

  private PhoenixNode nodeOf(
      PhoenixEntry entry, List<PhoenixColumn> inherited, Predicate<PhoenixName> isLeftOut) {
    List<PhoenixEntry> below =
        children.getOrDefault(entry.name(), List.of()).stream()
            .filter(child -> !isLeftOut.test(child.name()))
            .toList();
    List<PhoenixColumn> columns = new PhoenixNode(entry, inherited, List.of(), List.of()).columns();
    return new PhoenixNode(
        entry,
        inherited,
        below.stream().filter(PhoenixEntry::isIndex).toList(),
        below.stream()
            .filter(PhoenixEntry::isDerivedView)
            .map(view -> nodeOf(view, columns, isLeftOut))
            .toList());
  }

  /** Reads the users' sequences as they are now. */
  List<PhoenixSequence> sequences() {
    PhoenixEntry table = entries.get(new PhoenixName("", SYSTEM, "SEQUENCE"));
    return table == null
        ? List.of()
        : read("SEQUENCE", table.saltBuckets() > 0).stream()
            .map(PhoenixSequence::of)
            .filter(sequence -> !sequence.numbersIndexes())
            .toList();
  }
}

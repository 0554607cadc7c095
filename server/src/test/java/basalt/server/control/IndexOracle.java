package basalt.server.control;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.KeyRange;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.index.EntryPage;
import basalt.api.index.IndexDefinition;
import basalt.api.index.IndexScan;
import basalt.api.index.IndexSchema;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** What a read through an index must give: the rows of a full scan, filtered and sorted here. */
public final class IndexOracle {
  private static final Comparator<Bytes> MISSING_FIRST =
      Comparator.nullsFirst(Comparator.<Bytes>naturalOrder());

  private IndexOracle() {}

  /** Fails unless the two agree. It tries again if the table has changed meanwhile. */
  public static void check(
      Table table, IndexSchema index, IndexScan scan, Supplier<String> context) {
    while (true) {
      List<Row> expected = expected(table, index, scan);
      List<Row> found = table.scan(scan).stream().toList();
      if (found.equals(expected) || expected.equals(expected(table, index, scan))) {
        assertThat(found)
            .as(() -> scan + " of " + index + " " + context.get())
            .containsExactlyElementsOf(expected);
        return;
      }
    }
  }

  /** Counts what an index stores, doubtful entries included. */
  public static long countEntries(Database database, TableName table, IndexDefinition index) {
    if (!index.schema().local()) {
      return database.table(IndexDefinition.tableOf(index.id())).scan(Scan.ALL).stream().count();
    }
    Bytes request =
        new EntryPage.Request(index.id(), KeyRange.ALL, false, Integer.MAX_VALUE, 0).encode();
    return database
        .table(table)
        .invokeAll(KeyRange.ALL, EntryPage.SERVICE, EntryPage.READ, request)
        .join()
        .stream()
        .mapToLong(answer -> EntryPage.decode(answer.response()).entries().size())
        .sum();
  }

  private static List<Row> expected(Table table, IndexSchema index, IndexScan scan) {
    Comparator<Row> order = (left, right) -> 0;
    for (IndexSchema.Part part : index.parts()) {
      order =
          order.thenComparing(
              row -> valueOf(part, row),
              part.descending() ? MISSING_FIRST.reversed() : MISSING_FIRST);
    }
    order = order.thenComparing(Row::key);
    Map<Bytes, Row> selected =
        table.scan(Scan.ALL.select(scan.selection())).stream()
            .collect(Collectors.toMap(Row::key, row -> row));
    return table.scan(Scan.ALL).stream()
        .filter(row -> matches(index, scan, row))
        .sorted(scan.reversed() ? order.reversed() : order)
        .map(row -> selected.getOrDefault(row.key(), new Row(row.key(), List.of())))
        .filter(row -> !row.isEmpty() || givesEmptyRows(index, scan.selection()))
        .limit(scan.limit())
        .toList();
  }

  private static boolean givesEmptyRows(IndexSchema index, Selection selection) {
    return index.everyRow()
        && index
            .indexedColumns()
            .allMatch(
                one -> {
                  List<Bytes> named = selection.columns().get(one.family());
                  return named != null && (named.isEmpty() || named.contains(one.qualifier()));
                });
  }

  private static boolean matches(IndexSchema index, IndexScan scan, Row row) {
    if (!index.everyRow()
        && index
            .indexedColumns()
            .allMatch(one -> row.value(one.family(), one.qualifier()).isEmpty())) {
      return false;
    }
    for (int i = 0; i < scan.equal().size(); i++) {
      if (!Objects.equals(scan.equal().get(i), valueOf(index.parts().get(i), row))) {
        return false;
      }
    }
    if (scan.lower() == null && scan.upper() == null) {
      return true;
    }
    Bytes value = valueOf(index.parts().get(scan.equal().size()), row);
    return value != null && admits(scan.lower(), value, 1) && admits(scan.upper(), value, -1);
  }

  private static boolean admits(IndexScan.Bound bound, Bytes value, int side) {
    return bound == null || side * value.compareTo(bound.value()) >= (bound.inclusive() ? 0 : 1);
  }

  private static Bytes valueOf(IndexSchema.Part part, Row row) {
    return part.source() instanceof IndexSchema.Column column
        ? row.value(column.family(), column.qualifier()).map(part.form()::of).orElse(null)
        : ((IndexSchema.KeyField) part.source()).valueIn(row.key());
  }
}

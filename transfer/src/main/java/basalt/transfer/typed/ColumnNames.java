package basalt.transfer.typed;

import static java.util.Objects.requireNonNull;

import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Relation;
import basalt.transfer.typed.Mapping.BadRecord;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The names by which files call the columns of a SQL table. */
public final class ColumnNames {
  private static final Pattern GAPS = Pattern.compile("[-_\\h]");

  private ColumnNames() {}

  /** Returns the name of each column, with its family if another has the same name. */
  public static List<String> of(Relation table) {
    Map<String, Long> uses =
        table.columns().stream()
            .collect(Collectors.groupingBy(ColumnDef::name, Collectors.counting()));
    return table.columns().stream()
        .map(
            column ->
                column.isKey() || requireNonNull(uses.get(column.name())) == 1
                    ? column.name()
                    : column.family().toText() + "." + column.name())
        .toList();
  }

  /** Finds a column by its exact name; else in any case; else whatever the blanks, - and _. */
  public static Optional<ColumnDef> find(List<ColumnDef> columns, String name) throws BadRecord {
    List<UnaryOperator<String>> foldings =
        List.of(
            text -> text,
            Mapping::normalize,
            text -> GAPS.matcher(Mapping.normalize(text)).replaceAll(""));
    for (UnaryOperator<String> fold : foldings) {
      String wanted = fold.apply(name);
      List<ColumnDef> found =
          columns.stream()
              .filter(column -> namesOf(column).map(fold).anyMatch(wanted::equals))
              .toList();
      if (found.size() > 1) {
        // A field of the key has no other name.
        List<ColumnDef> keys =
            found.stream().filter(column -> column.isKey() && column.name().equals(name)).toList();
        if (keys.isEmpty()) {
          throw new BadRecord(
              "The field '%s' fits several columns. Call it one of %s."
                  .formatted(
                      name,
                      found.stream()
                          .map(column -> namesOf(column).toList().get(column.isKey() ? 0 : 1))
                          .toList()));
        }
        return Optional.of(keys.get(0));
      }
      if (!found.isEmpty()) {
        return Optional.of(found.get(0));
      }
    }
    return Optional.empty();
  }

  private static Stream<String> namesOf(ColumnDef column) {
    String family = column.family().toText();
    return column.isKey()
        ? Stream.of(column.name())
        : Stream.of(column.name(), family + "." + column.name(), family + ":" + column.name());
  }
}

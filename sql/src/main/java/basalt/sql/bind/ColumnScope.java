package basalt.sql.bind;

import basalt.sql.catalog.Names;
import basalt.sql.expr.Expr;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The columns that the expressions of one query can name. */
final class ColumnScope {
  static final ColumnScope EMPTY = new ColumnScope(List.of());

  private final List<Field> fields;
  private final Map<String, List<Field>> byName;
  private final Function<String, Optional<Expr>> aliases;

  ColumnScope(List<Field> fields) {
    this(
        fields,
        fields.stream().collect(Collectors.groupingBy(Field::name)),
        name -> Optional.empty());
  }

  private ColumnScope(
      List<Field> fields,
      Map<String, List<Field>> byName,
      Function<String, Optional<Expr>> aliases) {
    this.fields = fields;
    this.byName = byName;
    this.aliases = aliases;
  }

  List<Field> fields() {
    return fields;
  }

  /** As in Phoenix, the names that the select list gives stand for what no column is called. */
  ColumnScope withAliases(Function<String, Optional<Expr>> newAliases) {
    return new ColumnScope(fields, byName, newAliases);
  }

  Optional<Expr> alias(List<String> names) {
    return names.size() == 1 ? aliases.apply(names.get(0)) : Optional.empty();
  }

  Optional<Field> field(List<String> names) {
    List<String> qualifier = names.subList(0, names.size() - 1);
    List<Field> found =
        byName.getOrDefault(names.get(qualifier.size()), List.of()).stream()
            .filter(field -> field.isIn(qualifier))
            .toList();
    if (found.size() <= 1) {
      return found.stream().findFirst();
    }
    List<Field> preferred = found.stream().filter(Field::isPreferred).toList();
    if (preferred.size() != 1 || found.stream().map(Field::range).distinct().count() > 1) {
      throw SqlError.AMBIGUOUS_COLUMN.exception(
          "Several columns are called %s. Name the table or family of one.",
          String.join(".", names));
    }
    return Optional.of(preferred.get(0));
  }

  /**
   * As in Phoenix, a table that has an alias still goes by its own name, where nothing else does.
   */
  Stream<Field> ofTable(List<String> table) {
    return fields.stream()
        .filter(
            field ->
                !table.isEmpty()
                    && field.reach() == Field.Reach.ANY
                    && (table.equals(List.of(field.description().table()))
                        || table.equals(
                            List.of(field.description().schema(), field.description().table()))));
  }

  Optional<Field> fieldOfTable(List<String> names) {
    List<Field> found =
        ofTable(names.subList(0, names.size() - 1))
            .filter(field -> field.name().equals(names.get(names.size() - 1)))
            .toList();
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  /** Returns what a function shows of the one table's row, which no name reaches. */
  Expr hidden(Field.Reach reach, String function) {
    List<Field> found = fields.stream().filter(field -> field.reach() == reach).toList();
    if (found.size() != 1) {
      throw SqlError.INVALID.exception("%s() goes in a query of one table.", function);
    }
    return found.get(0).value();
  }

  SqlFailure missing(List<String> names) {
    List<String> candidates =
        fields.stream()
            .filter(
                field -> field.reach() == Field.Reach.ANY || field.reach() == Field.Reach.QUALIFIED)
            .flatMap(
                field ->
                    Stream.concat(
                        names.size() > 1
                            ? Stream.concat(field.range().stream(), Stream.of(field.family()))
                            : Stream.empty(),
                        Stream.of(field.name())))
            .filter(name -> !name.isEmpty())
            .toList();
    String hint =
        names.stream()
            .map(name -> Names.hint(name, candidates))
            .filter(text -> !text.isEmpty())
            .findFirst()
            .orElse("");
    return SqlError.NO_COLUMN.exception("There is no column %s.%s", String.join(".", names), hint);
  }
}

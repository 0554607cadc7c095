package basalt.transfer.typed;

import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.SqlCatalog;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The table that a command names.
 *
 * @param stored the one that holds the rows, or is to be created
 * @param sql its definition, or that of the view that was named
 */
public record NamedTable(TableName stored, Optional<Relation> sql) {
  /**
   * Takes a stored table's name; or, if there is none, SQL's name for one, in any case or quoted.
   */
  public static NamedTable find(Admin admin, String given) {
    String typed = given.contains("\"") ? unquoted(given) : given;
    TableName name = TableName.of(typed);
    SqlCatalog catalog = new SqlCatalog(admin);
    if (admin.findTable(name).isPresent()) {
      return new NamedTable(name, catalog.find(name));
    }
    List<Relation> all = catalog.all();
    Predicate<String> isExact = typed::equals;
    Predicate<String> isFolded = typed.toUpperCase(Locale.ROOT)::equals;
    for (Predicate<String> fits :
        given.equals(typed)
            ? List.of(isExact, isFolded, typed::equalsIgnoreCase)
            : List.of(isExact)) {
      List<Relation> found =
          all.stream()
              .filter(one -> fits.test(one.toString()) || fits.test(one.name().toString()))
              .toList();
      if (found.size() > 1) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "%s could be any of %s. Name one exactly.", typed, found);
      }
      if (!found.isEmpty()) {
        if (found.get(0).query().isPresent()) {
          throw ErrorCode.INVALID_ARGUMENT.exception(
              "%s is a view of a query. Name a table.", found.get(0));
        }
        return new NamedTable(found.get(0).stored(), Optional.of(found.get(0)));
      }
    }
    return new NamedTable(name, Optional.empty());
  }

  /** As in SQL, only the quoted parts keep their case. */
  private static String unquoted(String name) {
    String[] parts = name.split("\"", -1);
    return IntStream.range(0, parts.length)
        .mapToObj(i -> i % 2 == 1 ? parts[i] : parts[i].toUpperCase(Locale.ROOT))
        .collect(Collectors.joining());
  }
}

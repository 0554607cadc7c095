package basalt.sql.catalog;

import basalt.api.Spelling;
import basalt.api.TableName;
import basalt.sql.value.SqlError;
import java.util.Collection;
import java.util.List;

/** SQL's names for tables. A schema is a namespace. */
public final class Names {
  private Names() {}

  /** Takes {@code table}, {@code schema.table} or {@code "namespace:table"}. */
  public static TableName table(List<String> parts, String currentSchema) {
    if (parts.size() > 2) {
      throw SqlError.NO_TABLE.exception("%s is not a table's name.", String.join(".", parts));
    }
    String last = parts.get(parts.size() - 1);
    if (parts.size() == 1 && last.contains(":")) {
      return TableName.of(last);
    }
    return new TableName(namespace(parts.size() == 2 ? parts.get(0) : currentSchema), last);
  }

  public static String namespace(String schema) {
    return schema.isEmpty() || schema.equals("DEFAULT") ? TableName.DEFAULT_NAMESPACE : schema;
  }

  /** Returns the schema of a namespace, which for the default one is empty. */
  public static String schema(String namespace) {
    return namespace.equals(TableName.DEFAULT_NAMESPACE) ? "" : namespace;
  }

  public static String print(TableName name) {
    return (schema(name.namespace()).isEmpty() ? "" : name.namespace() + ".") + name.qualifier();
  }

  /** Returns a sentence, after a space, on what a missed name may have meant; or nothing. */
  public static String hint(String missed, Collection<String> candidates) {
    return candidates.stream()
        .filter(candidate -> candidate.equalsIgnoreCase(missed) && !candidate.equals(missed))
        .findFirst()
        .map(
            candidate ->
                " There is \"%s\", which differs only by case: a name without double quotes is folded to upper case."
                    .formatted(candidate))
        .orElseGet(() -> candidates.contains(missed) ? "" : Spelling.hint(missed, candidates));
  }
}

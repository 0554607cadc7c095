package basalt.transfer.phoenix;

import basalt.api.TableName;
import basalt.sql.catalog.Names;
import basalt.sql.syntax.ParsedSql;
import java.util.List;
import java.util.Locale;

/** What Phoenix calls a table, view, index or sequence. The tenant and the schema may be empty. */
record PhoenixName(String tenant, String schema, String name) {
  static PhoenixName of(SystemRow row) {
    return new PhoenixName(row.keyField(0), row.keyField(1), row.keyField(2));
  }

  String dotted() {
    return schema.isEmpty() ? name : schema + "." + name;
  }

  /** Whether a person may mean it by a word: as the catalog spells it, or as SQL folds it. */
  boolean isCalled(String word) {
    return dotted().equals(word) || dotted().equals(word.toUpperCase(Locale.ROOT));
  }

  String sql() {
    return (schema.isEmpty() ? "" : ParsedSql.quote(schema) + ".") + ParsedSql.quote(name);
  }

  /** Throws if Basalt allows no such name. */
  TableName inBasalt() {
    return Names.table(List.of(name), schema);
  }

  @Override
  public String toString() {
    return dotted() + (tenant.isEmpty() ? "" : " of tenant " + tenant);
  }
}

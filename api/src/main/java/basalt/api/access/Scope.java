package basalt.api.access;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import java.util.Optional;

/**
 * What a right or a quota is about: everything, a namespace, a table, a family or a column. Each
 * part narrows the one before it, and an empty one stands for all.
 */
public record Scope(String namespace, String table, Bytes family, Bytes qualifier) {
  public static final Scope GLOBAL = new Scope("", "", Bytes.EMPTY, Bytes.EMPTY);

  public Scope {
    if ((namespace.isEmpty() && !table.isEmpty())
        || (table.isEmpty() && !family.isEmpty())
        || (family.isEmpty() && !qualifier.isEmpty())) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A column needs its family, and a family its table.");
    }
  }

  public static Scope ofNamespace(String namespace) {
    TableName.checkNamespace(namespace);
    return new Scope(namespace, "", Bytes.EMPTY, Bytes.EMPTY);
  }

  public static Scope of(TableName table) {
    return of(table, Bytes.EMPTY, Bytes.EMPTY);
  }

  public static Scope of(TableName table, Bytes family, Bytes qualifier) {
    return new Scope(table.namespace(), table.qualifier(), family, qualifier);
  }

  /** Returns the table that it is, or is a part of. */
  public Optional<TableName> tableName() {
    return table.isEmpty() ? Optional.empty() : Optional.of(new TableName(namespace, table));
  }

  /** Whether the other is this, or a part of it. */
  public boolean covers(Scope other) {
    return (namespace.isEmpty() || namespace.equals(other.namespace))
        && (table.isEmpty() || table.equals(other.table))
        && (family.isEmpty() || family.equals(other.family))
        && (qualifier.isEmpty() || qualifier.equals(other.qualifier));
  }

  @Override
  public String toString() {
    if (table.isEmpty()) {
      return namespace.isEmpty() ? "the whole database" : "namespace " + namespace;
    }
    String part =
        qualifier.isEmpty()
            ? "family " + family.brief()
            : "column " + family.brief() + ":" + qualifier.brief();
    return (family.isEmpty() ? "" : part + " of ") + "table " + tableName().orElseThrow();
  }
}

package basalt.api;

import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A table's name within its namespace, written {@code namespace:name} or, by default, {@code name}.
 */
public record TableName(String namespace, String qualifier) implements Comparable<TableName> {
  public static final String DEFAULT_NAMESPACE = "default";
  public static final String SYSTEM_NAMESPACE = "hbase";

  /** The most UTF-8 bytes of either part, since each names a folder. */
  public static final int MAX_PART_BYTES = 255;

  private static final Pattern NAMESPACE = Pattern.compile("[_\\p{IsAlphabetic}\\p{IsDigit}]+");
  private static final Pattern QUALIFIER =
      Pattern.compile("(?![-.])[-._\\p{IsAlphabetic}\\p{IsDigit}]+");

  public static final TableName META = new TableName(SYSTEM_NAMESPACE, "meta");

  /** Has the outcome of each commit across nodes, until all of those know it. */
  public static final TableName COMMITS = new TableName(SYSTEM_NAMESPACE, "commits");

  public TableName {
    checkNamespace(namespace);
    check(QUALIFIER, qualifier, "table", "letters, digits and _, and after the first also - and .");
  }

  public static TableName of(String name) {
    int colon = name.indexOf(':');
    return colon < 0
        ? new TableName(DEFAULT_NAMESPACE, name)
        : new TableName(name.substring(0, colon), name.substring(colon + 1));
  }

  public static void checkNamespace(String namespace) {
    check(NAMESPACE, namespace, "namespace", "letters, digits and _");
  }

  private static void check(Pattern legal, String name, String kind, String alphabet) {
    Bytes bytes = Bytes.of(name);
    if (bytes.length() > MAX_PART_BYTES || !legal.matcher(name).matches()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "'%s' is not a legal %s name. It takes 1 to %d bytes: %s",
          bytes.brief(), kind, MAX_PART_BYTES, alphabet);
    }
  }

  @Override
  public int compareTo(TableName other) {
    return toString().compareTo(other.toString());
  }

  @Override
  public String toString() {
    return namespace.equals(DEFAULT_NAMESPACE) ? qualifier : namespace + ":" + qualifier;
  }

  /** A table of the default namespace matches with or without that prefix. */
  public boolean matches(Predicate<String> pattern) {
    return pattern.test(toString()) || pattern.test(namespace + ":" + qualifier);
  }

  public BasaltException notFound() {
    return ErrorCode.TABLE_NOT_FOUND.exception("Table %s does not exist.", this);
  }

  public BasaltException disabled() {
    return ErrorCode.TABLE_NOT_ENABLED.exception("Table %s is disabled.", this);
  }
}

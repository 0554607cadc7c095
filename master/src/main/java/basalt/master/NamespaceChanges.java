package basalt.master;

import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.admin.Namespace;
import java.util.List;

/** The transitions that create, change and delete namespaces. */
public final class NamespaceChanges {
  static final List<String> BUILT_IN =
      List.of(TableName.DEFAULT_NAMESPACE, TableName.SYSTEM_NAMESPACE);

  private NamespaceChanges() {}

  public static CatalogChange create(Catalog catalog, Namespace namespace) {
    if (catalog.namespaces().containsKey(namespace.name())) {
      throw ErrorCode.NAMESPACE_EXISTS.exception("Namespace %s exists already.", namespace.name());
    }
    return put(catalog, namespace);
  }

  public static CatalogChange modify(Catalog catalog, Namespace namespace) {
    catalog.namespace(namespace.name());
    return put(catalog, namespace);
  }

  public static CatalogChange delete(Catalog catalog, String name) {
    catalog.namespace(name);
    if (BUILT_IN.contains(name)) {
      throw ErrorCode.CONSTRAINT_VIOLATED.exception(
          "Namespace %s is built in, and cannot be deleted.", name);
    }
    List<TableEntry> tables = catalog.tablesIn(name);
    if (!tables.isEmpty()) {
      throw ErrorCode.CONSTRAINT_VIOLATED.exception(
          "Namespace %s still has tables, such as %s. Delete them first.",
          name, tables.get(0).name());
    }
    return new Edit(catalog).removeNamespace(name).done();
  }

  private static CatalogChange put(Catalog catalog, Namespace namespace) {
    // Reading a quota checks it.
    namespace.maxTables();
    namespace.maxRegions();
    return new Edit(catalog).put(namespace).done();
  }
}

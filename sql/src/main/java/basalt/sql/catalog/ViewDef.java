package basalt.sql.catalog;

import basalt.api.TableName;
import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;
import java.util.List;
import java.util.Map;

/**
 * A view, kept with the table that it reads.
 *
 * @param parent the table or view that it selects from
 * @param added columns of its own
 * @param text its WHERE condition or nothing; or, if it {@code isQuery}, all of its query
 * @param schema in which the names of a query are looked up
 * @param tenant who alone sees it, or nothing
 * @param indexes by the names that it gives them, the names of indexes of the table
 * @param properties Phoenix's options that were given
 */
public record ViewDef(
    TableName name,
    TableName parent,
    List<ColumnDef> added,
    String text,
    boolean isQuery,
    String schema,
    String tenant,
    Map<String, String> indexes,
    Map<String, String> properties) {
  public ViewDef withIndexes(Map<String, String> others) {
    return new ViewDef(name, parent, added, text, isQuery, schema, tenant, others, properties);
  }

  public ViewDef withProperties(Map<String, String> others) {
    return new ViewDef(name, parent, added, text, isQuery, schema, tenant, indexes, others);
  }

  /** The property of a view whose rows are its table's changes. It has the time of the first. */
  public static final String CDC = "CDC";

  public boolean isOfChanges() {
    return properties.containsKey(CDC);
  }

  /** Whether a connection of this tenant, or with none, sees it. */
  public boolean isSeenBy(String viewer) {
    return tenant.isEmpty() || tenant.equals(viewer);
  }

  public ViewDef withAdded(List<ColumnDef> columns) {
    return new ViewDef(name, parent, columns, text, isQuery, schema, tenant, indexes, properties);
  }

  void pack(Packer out) {
    out.text(name.toString())
        .text(parent.toString())
        .list(added, ColumnDef::pack)
        .text(text)
        .flag(isQuery)
        .text(schema);
  }

  static ViewDef unpack(Unpacker in) {
    return new ViewDef(
        TableName.of(in.text()),
        TableName.of(in.text()),
        in.list(ColumnDef::unpack),
        in.text(),
        in.flag(),
        in.text(),
        "",
        Map.of(),
        Map.of());
  }

  /** Whether version 1 of the format holds all of it. */
  boolean isPlain() {
    return tenant.isEmpty() && indexes.isEmpty() && properties.isEmpty();
  }

  void packRest(Packer out) {
    out.text(tenant).texts(indexes).texts(properties);
  }

  ViewDef withRest(Unpacker in) {
    return new ViewDef(
        name, parent, added, text, isQuery, schema, in.text(), in.texts(), in.texts());
  }
}

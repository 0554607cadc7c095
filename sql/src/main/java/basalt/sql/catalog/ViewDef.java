package basalt.sql.catalog;

import basalt.api.TableName;
import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;
import java.util.List;

/**
 * A view, kept with the table that it reads.
 *
 * @param parent the table or view that it selects from
 * @param added columns of its own
 * @param text its WHERE condition or nothing; or, if it {@code isQuery}, all of its query
 * @param schema in which the names of a query are looked up
 */
public record ViewDef(
    TableName name,
    TableName parent,
    List<ColumnDef> added,
    String text,
    boolean isQuery,
    String schema) {
  public ViewDef withAdded(List<ColumnDef> columns) {
    return new ViewDef(name, parent, columns, text, isQuery, schema);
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
        in.text());
  }
}

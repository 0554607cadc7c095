package basalt.sql.value;

/**
 * A column of a result.
 *
 * @param name with its schema and table, the stored column that it shows; empty if it is computed
 */
public record ResultColumn(
    String label, SqlType type, boolean nullable, String schema, String table, String name) {
  public static ResultColumn of(String label, SqlType type) {
    return new ResultColumn(label, type, true, "", "", "");
  }

  public ResultColumn labelled(String newLabel) {
    return new ResultColumn(newLabel, type, nullable, schema, table, name);
  }

  public ResultColumn orNull() {
    return new ResultColumn(label, type, true, schema, table, name);
  }

  public void pack(Packer out) {
    type.pack(out.text(label));
    out.flag(nullable).text(schema).text(table).text(name);
  }

  public static ResultColumn unpack(Unpacker in) {
    return new ResultColumn(
        in.text(), SqlType.unpack(in), in.flag(), in.text(), in.text(), in.text());
  }
}

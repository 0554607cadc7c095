package basalt.sql.protocol;

import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;

/**
 * The settings of a connection, which go with each call so that changing one needs none.
 *
 * @param timeoutMillis for this call, where 0 is none
 */
public record ConnectionSettings(
    boolean autoCommit, boolean readOnly, String schema, long timeoutMillis) {
  public Packer pack(Packer out) {
    return out.flag(autoCommit).flag(readOnly).text(schema).count(timeoutMillis);
  }

  static ConnectionSettings unpack(Unpacker in) {
    return new ConnectionSettings(in.flag(), in.flag(), in.text(), in.longCount());
  }
}

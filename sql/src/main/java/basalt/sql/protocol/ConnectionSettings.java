package basalt.sql.protocol;

import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;

/**
 * The settings of a connection, which go with each call so that changing one needs none.
 *
 * @param timeoutMillis for this call, where 0 is none
 */
public record ConnectionSettings(
    boolean autoCommit,
    boolean readOnly,
    boolean isSerializable,
    String schema,
    long timeoutMillis) {
  // They share the byte that a driver of the first release has for the first of them.
  private static final int READ_ONLY = 1;
  private static final int SERIALIZABLE = 2;

  public Packer pack(Packer out) {
    return out.flag(autoCommit)
        .octet((readOnly ? READ_ONLY : 0) | (isSerializable ? SERIALIZABLE : 0))
        .text(schema)
        .count(timeoutMillis);
  }

  static ConnectionSettings unpack(Unpacker in) {
    boolean autoCommit = in.flag();
    int modes = in.octet();
    return new ConnectionSettings(
        autoCommit,
        (modes & READ_ONLY) != 0,
        (modes & SERIALIZABLE) != 0,
        in.text(),
        in.longCount());
  }
}

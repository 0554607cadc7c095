package basalt.sql.protocol;

import basalt.sql.Viewpoint;
import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Zones;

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
    Viewpoint viewpoint,
    long timeoutMillis) {
  // They share the byte that a driver of the first release has for the first of them.
  private static final int READ_ONLY = 1;
  private static final int SERIALIZABLE = 2;
  private static final int HAS_VIEWPOINT = 4;

  public Packer pack(Packer out) {
    boolean hasViewpoint = !viewpoint.equals(Viewpoint.WHOLE);
    out.flag(autoCommit)
        .octet(
            (readOnly ? READ_ONLY : 0)
                | (isSerializable ? SERIALIZABLE : 0)
                | (hasViewpoint ? HAS_VIEWPOINT : 0))
        .text(schema);
    if (hasViewpoint) {
      out.text(viewpoint.tenant())
          .count(viewpoint.timestamp())
          .text(viewpoint.zones().ofText())
          .text(viewpoint.zones().local());
    }
    return out.count(timeoutMillis);
  }

  static ConnectionSettings unpack(Unpacker in) {
    boolean autoCommit = in.flag();
    int modes = in.octet();
    return new ConnectionSettings(
        autoCommit,
        (modes & READ_ONLY) != 0,
        (modes & SERIALIZABLE) != 0,
        in.text(),
        (modes & HAS_VIEWPOINT) == 0
            ? Viewpoint.WHOLE
            : new Viewpoint(in.text(), in.longCount(), new Zones(in.text(), in.text())),
        in.longCount());
  }
}

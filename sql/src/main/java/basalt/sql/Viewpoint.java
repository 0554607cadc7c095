package basalt.sql;

import basalt.api.Cell;
import basalt.sql.value.Refusal;
import basalt.sql.value.Zones;

/**
 * Whose rows a connection sees, of what time, and in what zones.
 *
 * @param tenant its TenantId, or nothing
 * @param timestamp its CurrentSCN, which its writes get and before which it reads; or {@link
 *     Cell#LATEST}
 */
public record Viewpoint(String tenant, long timestamp, Zones zones) {
  public static final Viewpoint WHOLE = new Viewpoint("", Cell.LATEST);

  public Viewpoint(String tenant, long timestamp) {
    this(tenant, timestamp, Zones.UTC);
  }

  public Viewpoint {
    if (timestamp < 0) {
      throw Refusal.BAD_SCN.exception("CurrentSCN cannot be negative, as %d is.", timestamp);
    }
  }
}

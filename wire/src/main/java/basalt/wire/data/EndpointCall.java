package basalt.wire.data;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.extension.RegionAccess;
import basalt.wire.client.Deadline;
import java.util.function.UnaryOperator;

/**
 * A call to an endpoint of one region.
 *
 * @param range the keys to answer for, as far as the region holds them
 * @param view narrows the region to what the caller may use. It does not travel.
 */
public record EndpointCall(
    KeyRange range,
    String service,
    String method,
    Bytes request,
    Deadline deadline,
    UnaryOperator<RegionAccess> view) {
  public EndpointCall(
      KeyRange range, String service, String method, Bytes request, Deadline deadline) {
    this(range, service, method, request, deadline, UnaryOperator.identity());
  }

  public EndpointCall seenThrough(UnaryOperator<RegionAccess> narrower) {
    return new EndpointCall(range, service, method, request, deadline, narrower);
  }
}

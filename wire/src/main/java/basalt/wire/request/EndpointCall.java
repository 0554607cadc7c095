package basalt.wire.request;

import basalt.api.Bytes;
import basalt.api.KeyRange;

/**
 * A call to an endpoint of one region.
 *
 * @param range the keys to answer for, as far as the region holds them
 */
public record EndpointCall(KeyRange range, String service, String method, Bytes request) {
  /** Returns the service and method, as messages show them. */
  public String name() {
    return Bytes.of(service + "." + method).brief();
  }
}

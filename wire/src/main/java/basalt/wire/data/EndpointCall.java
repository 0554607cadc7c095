package basalt.wire.data;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.wire.client.Deadline;

/**
 * A call to an endpoint of one region.
 *
 * @param range the keys to answer for, as far as the region holds them
 */
public record EndpointCall(
    KeyRange range, String service, String method, Bytes request, Deadline deadline) {}

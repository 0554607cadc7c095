package basalt.server.request;

import basalt.server.data.ScanOrigin;
import basalt.server.data.Target;
import basalt.wire.request.Deadline;
import basalt.wire.request.Request;

/**
 * Who asks, by when, and of what.
 *
 * @param target for a request to a scanner, what that reads
 * @param scan that of the scanner which the request names, if it does
 */
public record RequestContext(
    String user,
    Deadline deadline,
    boolean mayBlock,
    Target target,
    ScanOrigin scan,
    Restrictions restrictions) {
  public RequestContext with(Restrictions narrower) {
    return new RequestContext(user, deadline, mayBlock, target, scan, narrower);
  }

  /** Returns the origin of a scanner that this request opens. */
  public ScanOrigin originOf(Request.OpenScan request) {
    return new ScanOrigin(
        user, target, request.scan().range().start(), restrictions.isScanStillAllowed());
  }
}

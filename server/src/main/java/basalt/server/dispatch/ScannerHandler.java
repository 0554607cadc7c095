package basalt.server.dispatch;

import basalt.server.data.Reads;
import basalt.server.request.Handler;
import basalt.server.request.RequestContext;
import basalt.wire.request.Request;

/** Answers for open scanners, whatever they read. */
record ScannerHandler(Reads reads) implements Handler {
  @Override
  public Object handle(Request<?> request, RequestContext context) {
    if (request instanceof Request.NextPage next) {
      return reads.nextPage(context.scan(), next);
    } else if (request instanceof Request.RenewScan renew) {
      reads.scanners().renew(renew.scannerId(), renew.callNumber());
    } else {
      reads.scanners().close(((Request.CloseScan) request).scannerId());
    }
    return true;
  }
}

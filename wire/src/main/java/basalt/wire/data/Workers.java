package basalt.wire.data;

import basalt.api.Bytes;
import basalt.wire.Protos;
import java.util.concurrent.Executor;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;

/**
 * Chooses the threads for work that may block. Work that waits for other regions has threads of its
 * own: if it could fill a plane's, two nodes could each wait for the other's for ever.
 */
record Workers(DataPlane plane, Executor relays) {
  Executor forReads(Bytes region) {
    return plane.waitsForOthers(region) ? relays : plane.readers();
  }

  Executor forWrites(Bytes region) {
    return plane.waitsForOthers(region) ? relays : plane.writers();
  }

  boolean isRelayed(ScanRequest request) {
    return request.hasScannerId
        ? plane.waitsForOthers(request.scannerId)
        : plane.waitsForOthers(request.region);
  }

  Executor forScan(ScanRequest request) {
    return isRelayed(request) ? relays : plane.readers();
  }

  /**
   * A mutation of several rows is a write like any other, and must not queue behind heavy calls.
   */
  Executor forEndpoint(ClientProtos.CoprocessorServiceRequest request) {
    return request.getCall().getServiceName().endsWith(Endpoints.MULTI_ROW_SERVICE)
        ? forWrites(Protos.bytes(request.getRegion().getValue()))
        : plane.endpoints(request.getCall().getServiceName());
  }
}

package basalt.wire.rpc;

import basalt.wire.Errors;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos;

/** A fault after which the connection cannot go on. The client fails all of its calls. */
final class FatalConnectionException extends RuntimeException {
  private final String className;

  FatalConnectionException(String message) {
    this("FatalConnectionException", message);
  }

  /** Takes the simple name of a class in HBase's {@code ipc} package. */
  FatalConnectionException(String simpleClassName, String message) {
    super(message);
    this.className = "org.apache.hadoop.hbase.ipc." + simpleClassName;
  }

  RPCProtos.ExceptionResponse toResponse() {
    return Errors.toResponse(className, String.valueOf(getMessage()), true);
  }
}

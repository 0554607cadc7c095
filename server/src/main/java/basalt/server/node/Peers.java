package basalt.server.node;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.admin.ServerName;
import java.time.Duration;

/** The other nodes of a cluster. Safe for many threads. */
public interface Peers {
  /** Those of a node that is alone. */
  Peers NONE =
      (node, method, request, timeout) -> {
        throw ErrorCode.UNAVAILABLE.exception("Node %s has stopped.", node);
      };

  /** Makes one attempt at a call that {@link RemoteNode#methods} answers, and waits for its end. */
  Bytes call(ServerName node, String method, Bytes request, Duration timeout);
}

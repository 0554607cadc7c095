package basalt.server.node;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.admin.ServerName;
import basalt.wire.client.Transport;
import java.time.Duration;

/** The other nodes of a cluster. Safe for many threads. */
public interface Peers {
  /** Those of a node that is alone. */
  Peers NONE =
      new Peers() {
        @Override
        public Bytes call(ServerName node, String method, Bytes request, Duration timeout) {
          throw ErrorCode.UNAVAILABLE.exception("Node %s has stopped.", node);
        }

        @Override
        public Transport connect() {
          throw new IllegalStateException("A node that is alone reaches everything in process.");
        }
      };

  /** Makes one attempt at a call that {@link RemoteNode#methods} answers, and waits for its end. */
  Bytes call(ServerName node, String method, Bytes request, Duration timeout);

  /** Opens a client of the cluster, which the caller must close. */
  Transport connect();
}

package basalt.server.replication;

import basalt.api.ErrorCode;
import basalt.api.replication.Peer;
import org.jspecify.annotations.Nullable;

/** A {@link Site} that is connected at first use. Safe for many threads. */
final class PeerConnection implements AutoCloseable {
  private final Site.Connector connector;
  private final Peer peer;
  private volatile Site.@Nullable Identity identity;

  // Guarded by this.
  private @Nullable Site site;
  private boolean isClosed;

  PeerConnection(Site.Connector connector, Peer peer) {
    this.connector = connector;
    this.peer = peer;
  }

  /** Whether it also serves that version of the peer. */
  boolean serves(Peer changed) {
    return changed.clusterKey().equals(peer.clusterKey()) && changed.login().equals(peer.login());
  }

  synchronized Site site() {
    if (isClosed) {
      throw ErrorCode.NOT_SERVING.exception("Peer %s has been changed or removed.", peer.id());
    }
    if (site == null) {
      site = connector.connect(peer);
    }
    return site;
  }

  /** It may block. */
  Site.Identity identity() {
    Site.Identity known = identity;
    if (known == null) {
      try {
        known = site().identify();
      } catch (RuntimeException e) {
        // The next attempt reads the login again, which the operator may have mended.
        disconnect();
        throw e;
      }
      identity = known;
    }
    return known;
  }

  /** After an outage, another cluster may have the address. */
  void doubtIdentity() {
    identity = null;
  }

  private synchronized void disconnect() {
    if (site != null) {
      site.close();
      site = null;
    }
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    disconnect();
  }
}

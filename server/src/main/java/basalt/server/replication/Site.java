package basalt.server.replication;

import basalt.api.Database;
import basalt.api.replication.Peer;
import java.util.UUID;

/** A node's connection to a peer. Safe for many threads. */
public interface Site extends AutoCloseable {
  /** Connects, without waiting for the peer. */
  interface Connector {
    Site connect(Peer peer);
  }

  /** Who answers at a peer's address. */
  record Identity(UUID id, boolean isBasalt) {}

  Database database();

  /** Asks the peer, and so may block or throw. */
  Identity identify();

  @Override
  void close();
}

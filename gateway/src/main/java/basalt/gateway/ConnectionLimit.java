package basalt.gateway;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts the connections of a port, and says once when it has to turn some away. */
final class ConnectionLimit {
  private static final Logger LOG = LoggerFactory.getLogger(ConnectionLimit.class);

  private final String port;
  private final int count;
  private int taken;
  private boolean hasWarned;

  ConnectionLimit(String port, int count) {
    this.port = port;
    this.count = count;
  }

  synchronized boolean take() {
    if (taken < count) {
      taken++;
      return true;
    }
    if (!hasWarned) {
      LOG.warn(
          "The {} port refuses connections: it has {}, which is gateway.max.connections.",
          port,
          count);
      hasWarned = true;
    }
    return false;
  }

  synchronized void leave() {
    taken--;
    hasWarned &= taken > count / 2;
  }
}

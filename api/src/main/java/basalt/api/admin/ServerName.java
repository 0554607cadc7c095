package basalt.api.admin;

/**
 * One run of one server.
 *
 * @param port of its RPC service, or 0 if it has no network
 * @param startCode when it started, which tells its runs apart
 */
public record ServerName(String host, int port, long startCode) {
  /** Returns {@code host:port}. */
  public String address() {
    return host + ":" + port;
  }

  @Override
  public String toString() {
    return host + "," + port + "," + startCode;
  }
}

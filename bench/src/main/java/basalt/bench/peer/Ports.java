package basalt.bench.peer;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;

/**
 * The ports of a server on loopback.
 *
 * @param auxiliary HTTP on Basalt, the master on HBase
 * @param thrift unused by HBase
 */
public record Ports(int zooKeeper, int rpc, int auxiliary, int thrift) {
  /** Asks the operating system for ports that nothing listens on. */
  public static Ports free() throws IOException {
    try (ServerSocket first = listen();
        ServerSocket second = listen();
        ServerSocket third = listen();
        ServerSocket fourth = listen()) {
      return new Ports(
          first.getLocalPort(), second.getLocalPort(), third.getLocalPort(), fourth.getLocalPort());
    }
  }

  /** Returns the stock client's settings for a server on these ports. */
  public Configuration clientSettings() {
    Configuration settings = HBaseConfiguration.create();
    settings.set("hbase.zookeeper.quorum", "127.0.0.1");
    settings.setInt("hbase.zookeeper.property.clientPort", zooKeeper);
    return settings;
  }

  private static ServerSocket listen() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }
}

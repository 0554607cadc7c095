package basalt.gateway.http;

/** Where clients reach the node, other than by HTTP. The first two are {@code HOST:PORT}. */
public record Addresses(String rpc, String zooKeeper, int thriftPort) {}

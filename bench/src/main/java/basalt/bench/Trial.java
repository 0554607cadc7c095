package basalt.bench;

import org.apache.hadoop.hbase.client.Connection;

/** What a {@link Line} works with on one server. */
record Trial(
    Peer peer, Connection connection, UserTable table, Meter meter, BenchOptions options) {}

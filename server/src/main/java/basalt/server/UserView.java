package basalt.server;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.admin.Admin;
import basalt.wire.admin.HeldRegions;
import basalt.wire.request.Dispatcher;
import basalt.wire.request.Shipped;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * A node as one user gets it. Every port serves its callers from one of these, and from nothing
 * else.
 *
 * @param admin refuses every call unless the node is the master
 * @param database the whole database, whose other nodes check the same user
 * @param peerMethods the calls between nodes
 * @param sink takes the changes that an HBase ships
 */
record UserView(
    Admin admin,
    Dispatcher dispatcher,
    HeldRegions regions,
    Supplier<Database> database,
    Map<String, UnaryOperator<Bytes>> peerMethods,
    Shipped.Sink sink) {}

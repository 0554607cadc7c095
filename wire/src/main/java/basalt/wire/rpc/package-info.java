/** The server's side of a connection. Start with {@link basalt.wire.rpc.RpcServer}. */
@NullMarked
package basalt.wire.rpc;

import org.jspecify.annotations.NullMarked;

/** Servers as processes on loopback. Start with {@link basalt.bench.peer.ServerProcess}. */
@NullMarked
package basalt.bench.peer;

import org.jspecify.annotations.NullMarked;

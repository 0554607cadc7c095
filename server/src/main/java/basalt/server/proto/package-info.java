/** The messages between nodes, which are generated from {@code nodes.proto}. */
@NullMarked
package basalt.server.proto;

import org.jspecify.annotations.NullMarked;

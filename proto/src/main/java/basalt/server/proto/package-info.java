/** The messages that are generated from {@code catalog.proto} and {@code nodes.proto}. */
@NullMarked
package basalt.server.proto;

import org.jspecify.annotations.NullMarked;

/**
 * How nodes and clients find the master. Start with {@link basalt.server.coordination.Coordinator}.
 */
@NullMarked
package basalt.server.coordination;

import org.jspecify.annotations.NullMarked;

/**
 * Runs reads and writes on the regions of one node. Start with {@link basalt.server.data.Reads}.
 */
@NullMarked
package basalt.server.data;

import org.jspecify.annotations.NullMarked;

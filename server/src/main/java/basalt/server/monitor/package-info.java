/** What a node reports of itself: {@link Monitor} gathers it. */
@NullMarked
package basalt.server.monitor;

import org.jspecify.annotations.NullMarked;

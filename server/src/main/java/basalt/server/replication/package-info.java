/** Sends the changes of a node's regions to the peers. */
@NullMarked
package basalt.server.replication;

import org.jspecify.annotations.NullMarked;

/**
 * A node's side of the cluster: the regions that it holds, and the calls by which the master
 * reaches it. Start with {@link basalt.server.node.HostedRegions}.
 */
@NullMarked
package basalt.server.node;

import org.jspecify.annotations.NullMarked;

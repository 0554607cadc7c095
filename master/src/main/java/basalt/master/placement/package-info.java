/**
 * Which node holds which region, and how changes reach the nodes. Start with {@link
 * basalt.master.placement.Committer}. All I/O goes through {@link
 * basalt.master.placement.MasterEnvironment}, so a test can run a whole cluster from a seed.
 */
@NullMarked
package basalt.master.placement;

import org.jspecify.annotations.NullMarked;

/** What both ends of HBase's RPC share: cell blocks and errors. */
@NullMarked
package basalt.wire;

import org.jspecify.annotations.NullMarked;

/** A node's part in committing transactions. */
@NullMarked
package basalt.server.transaction;

import org.jspecify.annotations.NullMarked;

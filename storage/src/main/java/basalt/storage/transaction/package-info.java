/** What a node keeps for transactions: their snapshots, and the writes that await an outcome. */
@NullMarked
package basalt.storage.transaction;

import org.jspecify.annotations.NullMarked;

/** Sending a database's changes to others. */
@NullMarked
package basalt.api.replication;

import org.jspecify.annotations.NullMarked;

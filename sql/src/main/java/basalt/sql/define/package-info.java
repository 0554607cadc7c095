/** CREATE, ALTER and DROP, as changes to the database's own catalog. */
@NullMarked
package basalt.sql.define;

import org.jspecify.annotations.NullMarked;

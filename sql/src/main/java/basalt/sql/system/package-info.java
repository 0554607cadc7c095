/** The catalog as tables of the schema SYSTEM, and as the statements that would make it. */
@NullMarked
package basalt.sql.system;

import org.jspecify.annotations.NullMarked;

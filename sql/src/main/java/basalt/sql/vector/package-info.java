/** Columns of many values, and the work on them that needs no plan. */
@NullMarked
package basalt.sql.vector;

import org.jspecify.annotations.NullMarked;

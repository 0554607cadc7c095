/**
 * The operators of a plan, which pull rows from each other. Start with {@link
 * basalt.sql.exec.Plan}.
 */
@NullMarked
package basalt.sql.exec;

import org.jspecify.annotations.NullMarked;

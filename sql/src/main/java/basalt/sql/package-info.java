/** SQL in Phoenix's dialect, on any {@link basalt.api.Database}. */
@NullMarked
package basalt.sql;

import org.jspecify.annotations.NullMarked;

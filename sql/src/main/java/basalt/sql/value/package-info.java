/**
 * SQL's types, values and errors, and the byte forms of values. Start with {@link
 * basalt.sql.value.Value}.
 */
@NullMarked
package basalt.sql.value;

import org.jspecify.annotations.NullMarked;

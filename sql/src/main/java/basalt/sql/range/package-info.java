/**
 * Turns a condition into the keys and index entries that can satisfy it. Start with {@link
 * basalt.sql.range.Constraints}.
 */
@NullMarked
package basalt.sql.range;

import org.jspecify.annotations.NullMarked;

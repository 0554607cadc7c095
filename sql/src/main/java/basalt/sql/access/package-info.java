/**
 * Chooses how to read a table: by key, by index or by scan. Start with {@link
 * basalt.sql.access.TableRead}.
 */
@NullMarked
package basalt.sql.access;

import org.jspecify.annotations.NullMarked;

/**
 * Collections of packed rows that move to the disk past a memory budget. Start with {@link
 * basalt.sql.spill.Workspace}.
 */
@NullMarked
package basalt.sql.spill;

import org.jspecify.annotations.NullMarked;

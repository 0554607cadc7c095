/**
 * What memtables, files and readers have in common. Start with {@link
 * basalt.storage.cell.CellCursor}.
 */
@NullMarked
package basalt.storage.cell;

import org.jspecify.annotations.NullMarked;

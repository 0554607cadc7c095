/**
 * Merges memtables and files into what a read returns. Start with {@link
 * basalt.storage.read.RowReader}.
 */
@NullMarked
package basalt.storage.read;

import org.jspecify.annotations.NullMarked;

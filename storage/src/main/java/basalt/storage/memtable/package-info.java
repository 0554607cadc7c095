/** Recent writes, sorted in memory. Start with {@link basalt.storage.memtable.Memtable}. */
@NullMarked
package basalt.storage.memtable;

import org.jspecify.annotations.NullMarked;

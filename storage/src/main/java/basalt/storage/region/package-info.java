/**
 * One row range of a table: its writes, reads, flushes and compactions. Start with {@link
 * basalt.storage.region.Region}.
 */
@NullMarked
package basalt.storage.region;

import org.jspecify.annotations.NullMarked;

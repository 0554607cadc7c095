/**
 * The storage engine: an LSM tree for each family of each region. Start with {@link
 * basalt.storage.Engine}.
 */
@NullMarked
package basalt.storage;

import org.jspecify.annotations.NullMarked;

/**
 * Works out which index entries a row needs. Start with {@link basalt.storage.index.RowEntries}.
 */
@NullMarked
package basalt.storage.index;

import org.jspecify.annotations.NullMarked;

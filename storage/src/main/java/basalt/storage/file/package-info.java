/**
 * Sorted, immutable store files and their cache. Start with {@link basalt.storage.file.StoreFile}.
 */
@NullMarked
package basalt.storage.file;

import org.jspecify.annotations.NullMarked;

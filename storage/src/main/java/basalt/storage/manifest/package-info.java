/**
 * The lists of regions' files, as they are on the disk. Start with {@link
 * basalt.storage.manifest.Manifest}.
 */
@NullMarked
package basalt.storage.manifest;

import org.jspecify.annotations.NullMarked;

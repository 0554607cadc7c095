/**
 * What tools and servers exchange to load sorted cells. Start with {@link
 * basalt.storage.bulk.PackedRows}.
 */
@NullMarked
package basalt.storage.bulk;

import org.jspecify.annotations.NullMarked;

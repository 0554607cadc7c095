/** Moves data in and out. Start with {@link basalt.transfer.Importer}. */
@NullMarked
package basalt.transfer;

import org.jspecify.annotations.NullMarked;

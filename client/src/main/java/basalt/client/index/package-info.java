/** Reads a table through an index. Start with {@link basalt.client.index.IndexScanner}. */
@NullMarked
package basalt.client.index;

import org.jspecify.annotations.NullMarked;

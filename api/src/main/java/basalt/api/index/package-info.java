/** Secondary indexes, and reads through them. Start with {@link basalt.api.index.IndexSchema}. */
@NullMarked
package basalt.api.index;

import org.jspecify.annotations.NullMarked;

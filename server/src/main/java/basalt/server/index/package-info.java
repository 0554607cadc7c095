/** Keeps indexes across regions and nodes. Start with {@link basalt.server.index.IndexService}. */
@NullMarked
package basalt.server.index;

import org.jspecify.annotations.NullMarked;

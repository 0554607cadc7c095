/**
 * A region at one moment, as reads see it with no lock. Start with {@link
 * basalt.storage.view.RegionView}.
 */
@NullMarked
package basalt.storage.view;

import org.jspecify.annotations.NullMarked;

/** What a region is to be, parsed once: its families, indexes and limits. Nothing here changes. */
@NullMarked
package basalt.storage.layout;

import org.jspecify.annotations.NullMarked;

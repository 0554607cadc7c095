/**
 * Which files to merge, and what a merge keeps. Start with {@link
 * basalt.storage.compaction.Rewriter}.
 */
@NullMarked
package basalt.storage.compaction;

import org.jspecify.annotations.NullMarked;

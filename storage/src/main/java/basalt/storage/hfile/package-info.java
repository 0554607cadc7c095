/** Reads HBase's own files, to import them. Start with {@link basalt.storage.hfile.HfileMerge}. */
@NullMarked
package basalt.storage.hfile;

import org.jspecify.annotations.NullMarked;

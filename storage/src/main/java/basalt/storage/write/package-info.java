/**
 * Turns a write into its log record, against one view. Start with {@link
 * basalt.storage.write.WriteResolver}.
 */
@NullMarked
package basalt.storage.write;

import org.jspecify.annotations.NullMarked;

/**
 * The write-ahead log, one for all regions of a server. Start with {@link basalt.storage.log.Log}.
 */
@NullMarked
package basalt.storage.log;

import org.jspecify.annotations.NullMarked;

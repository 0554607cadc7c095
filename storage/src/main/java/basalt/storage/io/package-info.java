/**
 * Files, time, and the bytes that every format is made of. Start with {@link
 * basalt.storage.io.Disk}.
 */
@NullMarked
package basalt.storage.io;

import org.jspecify.annotations.NullMarked;

/**
 * The one writer and reader of the values whose bytes released clients know, and which therefore
 * cannot be protobuf messages. Not for programs.
 */
@NullMarked
package basalt.api.codec;

import org.jspecify.annotations.NullMarked;

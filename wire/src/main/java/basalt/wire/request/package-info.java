/**
 * What every port asks of a node, free of any protocol. Start with {@link
 * basalt.wire.request.Request}.
 */
@NullMarked
package basalt.wire.request;

import org.jspecify.annotations.NullMarked;

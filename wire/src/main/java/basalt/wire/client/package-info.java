/**
 * The client's side of the protocol, one attempt at a time. Start with {@link
 * basalt.wire.client.Transport}.
 */
@NullMarked
package basalt.wire.client;

import org.jspecify.annotations.NullMarked;

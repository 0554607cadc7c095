/**
 * Takes a request from any port through its interceptors to its handler. Start with {@link
 * basalt.server.dispatch.RequestPath}.
 */
@NullMarked
package basalt.server.dispatch;

import org.jspecify.annotations.NullMarked;

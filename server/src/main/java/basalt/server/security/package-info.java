/**
 * Who a caller is, and what they may do. Every way in ends at {@link
 * basalt.server.security.Rights}.
 */
@NullMarked
package basalt.server.security;

import org.jspecify.annotations.NullMarked;

/**
 * Keys, certificates and what a client logs in with. Start at {@link basalt.wire.security.Login}.
 */
@NullMarked
package basalt.wire.security;

import org.jspecify.annotations.NullMarked;

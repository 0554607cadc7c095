/**
 * HTTP as the pages see it: a {@link Route} takes a {@link GatewayRequest} and fills a {@link
 * GatewayReply}.
 */
@NullMarked
package basalt.gateway.http;

import org.jspecify.annotations.NullMarked;

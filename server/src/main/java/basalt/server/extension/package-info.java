/**
 * Code that runs near the data: endpoints, observers and custom filters, and the jars that they
 * come from. Start with {@link basalt.server.extension.EndpointCalls}.
 */
@NullMarked
package basalt.server.extension;

import org.jspecify.annotations.NullMarked;

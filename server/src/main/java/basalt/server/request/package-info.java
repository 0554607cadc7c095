/** What interceptors and handlers share. Start with {@link basalt.server.request.Interceptor}. */
@NullMarked
package basalt.server.request;

import org.jspecify.annotations.NullMarked;

package basalt.server.request;

import basalt.wire.request.Request;
import org.jspecify.annotations.Nullable;

/** A concern that all kinds of region share, such as access or quotas. Safe for many threads. */
public interface Interceptor {
  /**
   * Refuses a request by throwing, answers it, or passes it on, changed or not. Returns what {@link
   * Handler#handle} does.
   */
  @Nullable Object intercept(Request<?> request, RequestContext context, Handler next);

  default Handler before(Handler next) {
    return (request, context) -> intercept(request, context, next);
  }
}

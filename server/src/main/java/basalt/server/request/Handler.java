package basalt.server.request;

import basalt.wire.request.Dispatcher;
import basalt.wire.request.Request;
import org.jspecify.annotations.Nullable;

/**
 * Answers requests: the last step of their way, or an interceptor with all that follows it. Safe
 * for many threads.
 */
public interface Handler {
  /** Returns an answer of the request's type, or null as {@link Dispatcher#call} does. */
  @Nullable Object handle(Request<?> request, RequestContext context);

  @SuppressWarnings(
      "unchecked") // Java 17 cannot tie a request's class to its answer's in a test of type.
  default <R> @Nullable R call(Request<R> request, RequestContext context) {
    return (R) handle(request, context);
  }
}

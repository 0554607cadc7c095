package basalt.server.extension;

import basalt.api.Mutation;
import basalt.api.extension.Observer;
import java.lang.reflect.Method;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The methods of {@link Observer}. */
enum Hook {
  PRE_PUT("prePut"),
  POST_PUT("postPut"),
  PRE_DELETE("preDelete"),
  POST_DELETE("postDelete"),
  PRE_DELTA("preDelta"),
  POST_DELTA("postDelta"),
  PRE_GET("preGet"),
  POST_GET("postGet"),
  PRE_SCAN("preScan"),
  POST_SCAN("postScan"),
  ON_FLUSH("onFlush"),
  ON_COMPACTION("onCompaction"),
  PRE_CHANGE("preChange"),
  POST_CHANGE("postChange");

  final String method;

  Hook(String method) {
    this.method = method;
  }

  static Set<Hook> overriddenBy(Class<?> type) {
    Set<String> own =
        Stream.of(type.getMethods())
            .filter(method -> method.getDeclaringClass() != Observer.class)
            .map(Method::getName)
            .collect(Collectors.toSet());
    return Stream.of(values())
        .filter(hook -> Observer.class.isAssignableFrom(type) && own.contains(hook.method))
        .collect(Collectors.toCollection(() -> EnumSet.noneOf(Hook.class)));
  }

  static Hook before(Mutation mutation) {
    return switch (mutation.kind()) {
      case PUT -> PRE_PUT;
      case DELETE -> PRE_DELETE;
      case INCREMENT, APPEND -> PRE_DELTA;
    };
  }

  static Hook after(Mutation mutation) {
    return switch (mutation.kind()) {
      case PUT -> POST_PUT;
      case DELETE -> POST_DELETE;
      case INCREMENT, APPEND -> POST_DELTA;
    };
  }
}

package basalt.server.extension;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.extension.Endpoint;
import basalt.storage.region.Region;
import basalt.wire.data.EndpointCall;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Finds the endpoint that a call names, and runs it on a region. Safe for many threads. */
public final class EndpointCalls {
  /** Loaded by the first call. */
  private static final class Shipped {
    static final Map<String, Endpoint> BY_NAME =
        ServiceLoader.load(Endpoint.class, Endpoint.class.getClassLoader()).stream()
            .map(ServiceLoader.Provider::get)
            .collect(Collectors.toUnmodifiableMap(Endpoint::name, endpoint -> endpoint));
  }

  private final Supplier<Database> database;

  public EndpointCalls(Supplier<Database> database) {
    this.database = database;
  }

  /** Answers for those of the call's keys that the region holds. It may block. */
  public Bytes run(Region region, EndpointCall call) {
    Endpoint endpoint = Shipped.BY_NAME.get(call.service());
    if (endpoint == null) {
      throw ErrorCode.UNSUPPORTED.exception(
          "Table %s has no endpoint %s.",
          region.info().table(), Bytes.of(call.service() + "." + call.method()).brief());
    }
    try (RegionCall access = new RegionCall(region, call.range(), call.deadline(), database)) {
      return endpoint.call(access, call.method(), call.request());
    }
  }
}

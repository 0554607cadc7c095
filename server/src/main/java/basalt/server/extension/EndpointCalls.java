package basalt.server.extension;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.extension.Endpoint;
import basalt.api.schema.TableSchema;
import basalt.server.data.TableSteps;
import basalt.storage.read.Steps;
import basalt.storage.region.Region;
import basalt.storage.region.RegionRead;
import basalt.wire.data.EndpointCall;
import java.util.List;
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
    return run(
        new RegionCall.Source() {
          @Override
          public TableSchema schema() {
            return region.spec().schema();
          }

          @Override
          public KeyRange range() {
            return region.info().range();
          }

          @Override
          public RegionCall.Read read(Scan scan) {
            RegionRead read = region.scan(scan, true);
            return new RegionCall.Read(read.reader(), read::close);
          }

          @Override
          public List<Bytes> cutPoints(KeyRange range, int parts) {
            return region.cutPoints(range, parts);
          }
        },
        call);
  }

  /** Answers for a whole table as if it were one region, whose rows then all come to this node. */
  public Bytes runOnTable(Table table, EndpointCall call) {
    TableSchema schema = database.get().admin().table(table.name()).schema();
    return run(
        new RegionCall.Source() {
          @Override
          public TableSchema schema() {
            return schema;
          }

          @Override
          public KeyRange range() {
            return KeyRange.ALL;
          }

          @Override
          public RegionCall.Read read(Scan scan) {
            Steps steps = new TableSteps(table, scan.withLimit(Integer.MAX_VALUE), false);
            return new RegionCall.Read(steps, steps::close);
          }

          @Override
          public List<Bytes> cutPoints(KeyRange range, int parts) {
            return List.of();
          }
        },
        call);
  }

  private Bytes run(RegionCall.Source source, EndpointCall call) {
    Endpoint endpoint = Shipped.BY_NAME.get(call.service());
    if (endpoint == null) {
      throw ErrorCode.UNSUPPORTED.exception(
          "Table %s has no endpoint %s.",
          source.schema().name(), Bytes.of(call.service() + "." + call.method()).brief());
    }
    try (RegionCall access = new RegionCall(source, call.range(), call.deadline(), database)) {
      return endpoint.call(access, call.method(), call.request());
    }
  }
}

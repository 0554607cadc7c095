package basalt.server.extension;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.extension.Endpoint;
import basalt.api.extension.RegionAccess;
import basalt.api.schema.CoprocessorSpec;
import basalt.api.schema.TableSchema;
import basalt.runtime.NodeRuntime;
import basalt.runtime.RuntimeUser;
import basalt.server.compat.Caller;
import basalt.server.data.TableSteps;
import basalt.server.request.ColumnAccess;
import basalt.server.request.RequestContext;
import basalt.storage.read.Steps;
import basalt.storage.region.KeptRead;
import basalt.storage.region.Region;
import basalt.wire.data.Endpoints;
import basalt.wire.request.EndpointCall;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the endpoint that a call names, and runs it on a region. Safe for many threads. */
public final class EndpointCalls {

  private final Supplier<Database> database;
  private final CoprocessorRegistry coprocessors;

  private final HbaseRegions hbase;
  private final NodeRuntime runtime;

  /** The endpoints that every table has, by name. The first call loads them. */
  private volatile @Nullable Map<String, Endpoint> shipped;

  public EndpointCalls(
      Supplier<Database> database,
      CoprocessorRegistry coprocessors,
      HbaseRegions hbase,
      NodeRuntime runtime) {
    this.hbase = hbase;
    this.runtime = runtime;
    this.coprocessors = coprocessors;
    this.database = database;
  }

  public boolean observesReads(TableName table) {
    return coprocessors.observesReads(table);
  }

  /**
   * Answers for those of the call's keys that a stored region holds. It may block.
   *
   * @param isObserved whether the endpoint's reads go through the table's observers
   */
  public Bytes run(EndpointCall call, RequestContext context, boolean isObserved) {
    Region region = context.target().region();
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
          public OpenRead read(Scan scan) {
            if (isObserved) {
              // A query may want few rows, so the first batch is small.
              // SQL itself reveals only the columns that its caller may read.
              Caller caller = new Caller(HbaseRegions.callerOf(context).user(), ColumnAccess.ALL);
              Steps steps =
                  ObservedScan.start(coprocessors, hbase, region, scan, caller)
                      .steps(1, Integer.MAX_VALUE);
              return OpenRead.of(steps);
            }
            return OpenRead.of(region, scan);
          }

          @Override
          public List<Bytes> cutPoints(KeyRange range, int parts) {
            return region.cutPoints(range, parts);
          }

          @Override
          public @Nullable KeptRead kept(Scan scan) {
            return isObserved ? null : region.kept(scan);
          }

          @Override
          public long cellCount() {
            return region.cellCount();
          }
        },
        call,
        context);
  }

  /** Answers for a whole table as if it were one region, whose rows then all come to this node. */
  public Bytes runOnTable(Table table, KeyRange range, EndpointCall call, RequestContext context) {
    TableSchema schema = database.get().admin().table(table.name()).schema();
    if (!CoprocessorSpec.allOf(schema).isEmpty()
        && !coprocessors.mayObserve(table.name(), chain -> true)) {
      throw ErrorCode.NOT_SERVING.exception(
          "This node no longer has a region of %s.", table.name());
    }
    return run(
        new RegionCall.Source() {
          @Override
          public TableSchema schema() {
            return schema;
          }

          @Override
          public KeyRange range() {
            return range;
          }

          @Override
          public OpenRead read(Scan scan) {
            Steps steps = new TableSteps(table, scan.withLimit(Integer.MAX_VALUE), false);
            return OpenRead.of(steps);
          }

          @Override
          public List<Bytes> cutPoints(KeyRange range, int parts) {
            return List.of();
          }
        },
        call,
        context);
  }

  private Bytes run(RegionCall.Source source, EndpointCall call, RequestContext context) {
    try (RegionCall whole =
        new RegionCall(
            source, call.range(), context.deadline(), database, coprocessors.functions)) {
      RegionAccess access = context.restrictions().endpointView().apply(whole);
      Endpoint common = shipped().get(call.service());
      if (common != null) {
        return common.call(access, call.method(), call.request());
      }
      TableName table = source.schema().name();
      TableCoprocessors chain = coprocessors.chainOf(table);
      LoadedCoprocessor own = chain.endpoint(call.service()).orElse(null);
      if (own == null) {
        return runForHbase(chain, source, access, call, context);
      }
      return own.guard()
          .call(
              Bytes.of(call.method()).brief(),
              Duration.ofMillis(context.deadline().remainingMillis()),
              () -> ((Endpoint) own.instance()).call(access, call.method(), call.request()));
    }
  }

  private Bytes runForHbase(
      TableCoprocessors chain,
      RegionCall.Source source,
      RegionAccess access,
      EndpointCall call,
      RequestContext context) {
    Optional<String> interpreter = Endpoints.customInterpreterOf(call);
    if (interpreter.isPresent()) {
      if (!coprocessors.hbase.isInFolder(interpreter.get())) {
        throw ErrorCode.UNSUPPORTED.exception(
            "Basalt lacks the column interpreter %s, and no jar in coprocessor.folder has it.",
            Bytes.of(interpreter.get()).brief());
      }
      return hbase.callOnce(
          coprocessors.hbase.adapter().aggregation(), source, access, call, context);
    }
    HbaseCoprocessor endpoint =
        chain.ofHbase().stream()
            .filter(one -> one.interests().services().contains(call.service()))
            .findFirst()
            .orElseThrow(
                () ->
                    ErrorCode.UNSUPPORTED.exception(
                        "Table %s has no endpoint %s.", source.schema().name(), call.name()));
    Region stored = context.target().stored();
    return stored == null
        ? hbase.callOnce(endpoint.attached(), source, access, call, context)
        : HbaseRegions.call(hbase.open(stored, chain), call, context);
  }

  private Map<String, Endpoint> shipped() {
    Map<String, Endpoint> byName = shipped;
    if (byName == null) {
      byName = new HashMap<>();
      for (Endpoint endpoint :
          ServiceLoader.load(Endpoint.class, Endpoint.class.getClassLoader())) {
        if (endpoint instanceof RuntimeUser user) {
          user.use(runtime);
        }
        byName.put(endpoint.name(), endpoint);
      }
      shipped = byName;
    }
    return byName;
  }
}

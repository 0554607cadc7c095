package basalt.wire.admin;

import basalt.api.ErrorCode;
import basalt.api.access.AccessControl;
import basalt.api.access.PolicyChange;
import basalt.api.access.Quota;
import basalt.api.access.Scope;
import basalt.wire.rpc.MessageService;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.QuotaProtos;

/** The method of MasterService behind HBase's {@code Admin.setQuota}. */
record QuotaCalls(AccessControl access) {
  void register(MessageService service) {
    service.on(
        "SetQuota",
        MasterProtos.SetQuotaRequest.parser(),
        request -> {
          access.change(decode(request));
          return MasterProtos.SetQuotaResponse.getDefaultInstance();
        });
  }

  private static PolicyChange decode(MasterProtos.SetQuotaRequest request) {
    QuotaProtos.ThrottleRequest throttle = request.getThrottle();
    QuotaProtos.TimedQuota rate = throttle.getTimedQuota();
    if (request.hasSpaceLimit()
        || request.hasRegionServer()
        || request.hasUserGroup()
        || request.hasBypassGlobals()
        || rate.getScope() == QuotaProtos.QuotaScope.CLUSTER) {
      throw ErrorCode.UNSUPPORTED.exception(
          "Basalt's quotas throttle a user, namespace or table on each node. It has none for space,"
              + " servers or the whole cluster, and no bypass.");
    }
    Scope scope =
        request.hasTableName()
            ? Scope.of(SchemaMessages.decode(request.getTableName()))
            : request.hasNamespace() ? Scope.ofNamespace(request.getNamespace()) : Scope.GLOBAL;
    if (!throttle.hasTimedQuota()) {
      return new PolicyChange.Unlimit(
          request.getUserName(),
          scope,
          throttle.hasType() ? Set.of(decode(throttle.getType())) : Set.of(Quota.Kind.values()));
    }
    return new PolicyChange.Limit(
        new Quota(
            request.getUserName(),
            scope,
            decode(throttle.getType()),
            rate.getSoftLimit(),
            TimeUnit.valueOf(rate.getTimeUnit().name())));
  }

  private static Quota.Kind decode(QuotaProtos.ThrottleType type) {
    return Stream.of(Quota.Kind.values())
        .filter(kind -> kind.name().equals(type.name()))
        .findFirst()
        .orElseThrow(
            () -> ErrorCode.UNSUPPORTED.exception("Basalt has no quota of the type %s.", type));
  }
}

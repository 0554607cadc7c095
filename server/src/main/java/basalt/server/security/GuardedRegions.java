package basalt.server.security;

import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.access.Action;
import basalt.api.access.Scope;
import basalt.api.admin.RegionMetrics;
import basalt.api.schema.TableSchema;
import basalt.wire.admin.HeldRegions;
import java.util.List;
import java.util.Optional;

/** A node's own regions, as one user may see and tend them. */
public record GuardedRegions(HeldRegions held, Rights rights) implements HeldRegions {
  @Override
  public Optional<RegionInfo> find(Bytes fullOrEncodedName) {
    Optional<RegionInfo> found = held.find(fullOrEncodedName);
    found.ifPresent(this::requireSeen);
    return found;
  }

  @Override
  public TableSchema schema(RegionInfo region) {
    return held.schema(requireSeen(region));
  }

  @Override
  public List<RegionMetrics> metrics() {
    return held.metrics().stream()
        .filter(metrics -> rights.sees(metrics.region().table()))
        .toList();
  }

  @Override
  public RegionMetrics metrics(RegionInfo region) {
    return held.metrics(requireSeen(region));
  }

  @Override
  public void flush(List<RegionInfo> regions) {
    GuardedAdmin.tend(rights, "flush", regions, held::flush, Action.CREATE, Action.ADMIN);
  }

  @Override
  public void compact(RegionInfo region, Optional<Bytes> family, boolean major) {
    GuardedAdmin.tend(
        rights,
        "compact",
        List.of(region),
        same -> held.compact(region, family, major),
        Action.CREATE,
        Action.ADMIN);
  }

  @Override
  public void flushAll() {
    rights.run("flush all regions of a node", Scope.GLOBAL, held::flushAll, Action.ADMIN);
  }

  @Override
  public boolean setCompactionsEnabled(boolean enabled) {
    return rights.perform(
        "switch compactions " + (enabled ? "on" : "off"),
        Scope.GLOBAL,
        () -> held.setCompactionsEnabled(enabled),
        Action.ADMIN);
  }

  private RegionInfo requireSeen(RegionInfo region) {
    rights.requireSees("see a region", region.table());
    return region;
  }
}

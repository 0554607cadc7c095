package basalt.master.placement;

import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The placement of each region, by its id. Immutable. Versions share the buckets that they agree
 * on, so a change or a comparison costs little even among a million regions.
 */
public final class Placements {
  private static final int BUCKETS = 4096;

  public static final Placements NONE = new Placements(Collections.nCopies(BUCKETS, Map.of()));

  /** What turns one version into another. */
  public record Difference(List<Placement> changed, List<Long> removed) {}

  private final List<Map<Long, Placement>> buckets;

  private Placements(List<Map<Long, Placement>> buckets) {
    this.buckets = buckets;
  }

  public @Nullable Placement find(long regionId) {
    return buckets.get(bucketOf(regionId)).get(regionId);
  }

  public Placement of(RegionInfo region) {
    Placement placement = find(region.id());
    if (placement == null || !placement.region().equals(region)) {
      throw ErrorCode.REGION_NOT_FOUND.exception(
          "Region %s does not exist. It may have split or merged.", region);
    }
    return placement;
  }

  public Stream<Placement> all() {
    return buckets.stream().flatMap(bucket -> bucket.values().stream());
  }

  public Placements with(Collection<Placement> changed, Collection<Long> removed) {
    if (changed.isEmpty() && removed.isEmpty()) {
      return this;
    }
    Map<Integer, Map<Long, Placement>> copies = new HashMap<>();
    Function<Long, Map<Long, Placement>> writable =
        id -> copies.computeIfAbsent(bucketOf(id), index -> new HashMap<>(buckets.get(index)));
    removed.forEach(id -> writable.apply(id).remove(id));
    changed.forEach(one -> writable.apply(one.region().id()).put(one.region().id(), one));
    List<Map<Long, Placement>> next = new ArrayList<>(buckets);
    copies.forEach(next::set);
    return new Placements(next);
  }

  @SuppressWarnings("ReferenceEquality") // A bucket that both share need not be looked into.
  public Difference since(Placements earlier) {
    List<Placement> changed = new ArrayList<>();
    List<Long> removed = new ArrayList<>();
    for (int i = 0; i < BUCKETS; i++) {
      Map<Long, Placement> now = buckets.get(i);
      Map<Long, Placement> then = earlier.buckets.get(i);
      if (now != then) {
        now.values().stream()
            .filter(one -> !one.equals(then.get(one.region().id())))
            .forEach(changed::add);
        then.keySet().stream().filter(id -> !now.containsKey(id)).forEach(removed::add);
      }
    }
    return new Difference(changed, removed);
  }

  /** Takes high bits of a product, so that the ids in one bucket still differ in their low bits. */
  private static int bucketOf(long regionId) {
    return (int) ((regionId * 0x9E3779B97F4A7C15L) >>> Integer.SIZE) & (BUCKETS - 1);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Placements placements && buckets.equals(placements.buckets);
  }

  @Override
  public int hashCode() {
    return buckets.hashCode();
  }
}

package basalt.master.placement;

import static java.util.Objects.requireNonNull;

import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.ServerName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Plans moves that even out the nodes. First each table is spread, until no node has two more of
 * its regions than another. Then load goes from the heaviest nodes to the lightest, by moves and
 * swaps that keep that spread. A region weighs 1, plus its size and its requests against the mean.
 *
 * <p>It does not flap: every step narrows a gap by a clear margin, and small gaps are left alone.
 */
public final class Balancer {
  /** Sizes and rates count in full only from these means on. Below, differences are noise. */
  private static final double LEAST_MEAN_BYTES = 256 << 20;

  private static final double LEAST_MEAN_REQUESTS = 50;
  private static final double REQUEST_WEIGHT = 2;

  /** The gap that is left alone, as a share of the mean load. */
  private static final double TOLERANCE = 0.1;

  /** The most of a gap that one step may carry. Past a half it overshoots. */
  private static final double LARGEST_STEP = 0.8;

  /** The least of a gap that is worth the two moves of a swap. */
  private static final double SMALLEST_SWAP = 0.2;

  private record Item(RegionLoad load, double weight, ServerName origin) {}

  private static final class Bin {
    final ServerName node;
    final Map<TableName, List<Item>> tables = new LinkedHashMap<>();
    double weight;

    Bin(ServerName node) {
      this.node = node;
    }

    List<Item> of(TableName table) {
      return tables.getOrDefault(table, List.of());
    }

    Stream<Item> movable(TableName table) {
      return of(table).stream().filter(item -> item.load().mayMove());
    }

    void add(Item item) {
      tables.computeIfAbsent(item.load().region().table(), table -> new ArrayList<>()).add(item);
      weight += item.weight();
    }
  }

  private final List<Bin> bins = new ArrayList<>();
  private final Map<RegionInfo, ServerName> moves = new LinkedHashMap<>();
  private final Comparator<Bin> byWeight =
      Comparator.<Bin>comparingDouble(bin -> bin.weight)
          .thenComparing(bin -> bin.node.address())
          .thenComparingLong(bin -> bin.node.startCode());

  private long steps;

  private Balancer(Map<ServerName, List<RegionLoad>> nodes) {
    double bytes = Math.max(LEAST_MEAN_BYTES, mean(nodes, RegionLoad::bytes));
    double requests = Math.max(LEAST_MEAN_REQUESTS, mean(nodes, RegionLoad::requestsPerSecond));
    nodes.forEach(
        (node, regions) -> {
          Bin bin = new Bin(node);
          for (RegionLoad load : regions) {
            bin.add(
                new Item(
                    load,
                    1 + load.bytes() / bytes + REQUEST_WEIGHT * load.requestsPerSecond() / requests,
                    node));
          }
          bins.add(bin);
        });
  }

  /** Returns the destination of each region that should move. */
  public static Map<RegionInfo, ServerName> plan(Map<ServerName, List<RegionLoad>> nodes) {
    Balancer balancer = new Balancer(nodes);
    balancer.bins.stream()
        .flatMap(bin -> bin.tables.keySet().stream())
        .distinct()
        .toList()
        .forEach(balancer::spread);
    balancer.evenOut();
    return balancer.moves;
  }

  private static double mean(
      Map<ServerName, List<RegionLoad>> nodes, ToDoubleFunction<RegionLoad> measure) {
    return nodes.values().stream().flatMap(List::stream).mapToDouble(measure).average().orElse(0);
  }

  private void spread(TableName table) {
    narrow(
        Comparator.<Bin>comparingInt(bin -> bin.of(table).size()).thenComparing(byWeight),
        (from, to) -> {
          Optional<Item> cheapest =
              from.of(table).size() - to.of(table).size() < 2
                  ? Optional.empty()
                  : from.movable(table)
                      .min(
                          Comparator.comparingDouble(
                              item -> item.load().bytes() * item.load().locality()));
          cheapest.ifPresent(item -> move(item, from, to));
          return cheapest.isPresent();
        });
  }

  private void evenOut() {
    double tolerated = TOLERANCE * bins.stream().mapToDouble(bin -> bin.weight).average().orElse(0);
    // A bin that dropped out may have a step again after others', which would be left to a later
    // plan.
    long before;
    do {
      before = steps;
      narrow(
          byWeight,
          (from, to) -> {
            double gap = from.weight - to.weight;
            return gap > tolerated && (moveOne(from, to, gap) || swapTwo(from, to, gap));
          });
    } while (steps > before);
  }

  /** Repeats a step from the last bin in an order to the first. A bin that has none drops out. */
  private void narrow(Comparator<Bin> order, BiPredicate<Bin, Bin> step) {
    TreeSet<Bin> ranked = new TreeSet<>(order);
    ranked.addAll(bins);
    while (ranked.size() > 1) {
      Bin from = requireNonNull(ranked.pollLast());
      Bin to = requireNonNull(ranked.pollFirst());
      if (step.test(from, to)) {
        ranked.add(from);
      }
      ranked.add(to);
    }
  }

  private boolean moveOne(Bin from, Bin to, double gap) {
    Optional<Item> best =
        from.tables.keySet().stream()
            .filter(table -> from.of(table).size() > to.of(table).size())
            .flatMap(from::movable)
            .filter(item -> item.weight() <= LARGEST_STEP * gap)
            .max(Comparator.comparingDouble(item -> item.weight() * (2 - item.load().locality())));
    best.ifPresent(item -> move(item, from, to));
    return best.isPresent();
  }

  private boolean swapTwo(Bin from, Bin to, double gap) {
    Comparator<Item> lighter = Comparator.comparingDouble(Item::weight);
    for (TableName table : from.tables.keySet()) {
      Optional<Item> light = to.movable(table).min(lighter);
      Optional<Item> heavy =
          light.flatMap(
              other ->
                  from.movable(table)
                      .filter(item -> item.weight() - other.weight() <= LARGEST_STEP * gap)
                      .filter(item -> item.weight() - other.weight() >= SMALLEST_SWAP * gap)
                      .max(lighter));
      if (light.isPresent() && heavy.isPresent()) {
        move(heavy.get(), from, to);
        move(light.get(), to, from);
        return true;
      }
    }
    return false;
  }

  private void move(Item item, Bin from, Bin to) {
    steps++;
    RegionInfo region = item.load().region();
    from.of(region.table()).remove(item);
    from.weight -= item.weight();
    to.add(item);
    if (to.node.equals(item.origin())) {
      moves.remove(region);
    } else {
      moves.put(region, to.node);
    }
  }
}

package basalt.master.placement;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.ServerName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class BalancerTest {
  private static final long GIGABYTE = 1 << 30;

  private final Map<ServerName, List<RegionLoad>> nodes = new LinkedHashMap<>();
  private long lastId;

  @Property(tries = 2000, seed = "1")
  void spreadsEachTableAndThenRests(@ForAll long seed) {
    Random random = new Random(seed);
    nodes.clear();
    int count = 2 + random.nextInt(8);
    IntStream.range(0, count).forEach(i -> nodes.put(node(i), new ArrayList<>()));
    for (int i = random.nextInt(120); i > 0; i--) {
      add(
          random.nextInt(1 + random.nextInt(count)),
          "t" + random.nextInt(4),
          random.nextLong(10 * GIGABYTE),
          Math.pow(10, 4 * random.nextDouble()),
          random.nextDouble());
    }
    settle();
    for (int table = 0; table < 4; table++) {
      TableName name = TableName.of("t" + table);
      LongSummaryStatistics counts =
          nodes.values().stream()
              .mapToLong(
                  loads ->
                      loads.stream().filter(load -> load.region().table().equals(name)).count())
              .summaryStatistics();
      assertThat(counts.getMax() - counts.getMin()).isLessThan(2);
    }
  }

  @Test
  void partsHotRegionsThatShareANode() {
    IntStream.range(0, 9).forEach(i -> add(i / 3, "t", 0, i < 3 ? 5000 : 1, 1));
    settle();
    assertThat(nodes.values())
        .allMatch(
            loads -> loads.stream().filter(load -> load.requestsPerSecond() > 1).count() == 1);
  }

  @Test
  void partsLargeRegionsThatShareANode() {
    IntStream.range(0, 4).forEach(i -> add(i / 2, "t" + i, i < 2 ? 10 * GIGABYTE : 0, 0, 1));
    settle();
    assertThat(nodes.values())
        .allMatch(loads -> loads.stream().mapToLong(RegionLoad::bytes).sum() == 10 * GIGABYTE);
  }

  @Test
  void movesTheRegionWhoseBlocksAreElsewhere() {
    add(0, "t", GIGABYTE, 0, 1);
    RegionInfo remote = add(0, "t", GIGABYTE, 0, 0.1);
    nodes.put(node(1), new ArrayList<>());
    assertThat(Balancer.plan(nodes)).isEqualTo(Map.of(remote, node(1)));
  }

  @Test
  void ignoresNoiseInTheRequestRates() {
    for (int seed = 0; seed < 100; seed++) {
      Random random = new Random(seed);
      nodes.clear();
      IntStream.range(0, 30).forEach(i -> add(i % 3, "t", GIGABYTE, 900 + random.nextInt(200), 1));
      assertThat(Balancer.plan(nodes)).isEmpty();
    }
  }

  /** Follows one plan, which must leave nothing to do. */
  private void settle() {
    Map<RegionInfo, ServerName> plan = Balancer.plan(nodes);
    List<RegionLoad> moving =
        nodes.values().stream()
            .flatMap(List::stream)
            .filter(load -> plan.containsKey(load.region()))
            .toList();
    nodes.values().forEach(loads -> loads.removeAll(moving));
    moving.forEach(load -> nodes.get(plan.get(load.region())).add(load));
    assertThat(Balancer.plan(nodes)).isEmpty();
  }

  private RegionInfo add(int node, String table, long bytes, double requests, double locality) {
    RegionInfo region = new RegionInfo(TableName.of(table), KeyRange.ALL, ++lastId);
    nodes
        .computeIfAbsent(node(node), absent -> new ArrayList<>())
        .add(new RegionLoad(region, bytes, requests, locality, true));
    return region;
  }

  private static ServerName node(int number) {
    return new ServerName("host" + number, 1, 1);
  }
}

package basalt.server.control;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.RegionTraffic;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.server.TestDatabase;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Three nodes under traffic, whose clock moves a second at a time. */
@Timeout(120)
class LoadSplittingTest {
  private static final TableName NAME = TableName.of("t");
  private static final int REQUESTS_PER_SECOND = 1500;

  private final TestCluster cluster = new TestCluster();
  private final Random random = new Random(1);
  private Table table;

  @BeforeEach
  void start() throws IOException {
    for (int i = 0; i < 3; i++) {
      cluster.start();
    }
    cluster
        .admin()
        .createTable(
            TableSchema.of("t", FamilySchema.of("f")), List.of(key(100_000), key(900_000)));
    table = cluster.live.get(0).node.database().table(NAME);
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  private static Bytes key(long number) {
    return Bytes.of("%06d".formatted(number));
  }

  /** Reads for so many seconds, and lets the master look at each. */
  private void run(int seconds, LongSupplier keys) {
    for (int second = 0; second < seconds; second++) {
      for (int i = 0; i < REQUESTS_PER_SECOND; i++) {
        table.get(key(keys.getAsLong()));
      }
      pass(1);
    }
  }

  private void pass(int seconds) {
    cluster.clock.advance(1000L * seconds);
    cluster.admin().keepLoad();
  }

  private List<RegionTraffic> traffic() {
    return RegionTraffic.of(
        cluster.admin().traffic(Duration.ofSeconds(10)), cluster.admin()::regions);
  }

  @Test
  void aHotRangeIsSplitAndSpreadAndMergesAgainOnceCold() {
    TestDatabase.put(table, IntStream.range(0, 100).mapToObj(i -> key(500_000 + 10 * i).toText()));
    run(30, () -> 500_000 + random.nextInt(1000));
    LongSummaryStatistics byNode =
        traffic().stream()
            .collect(
                Collectors.groupingBy(
                    one -> one.location().server(),
                    Collectors.summingLong(RegionTraffic::requests)))
            .values()
            .stream()
            .mapToLong(Long::longValue)
            .summaryStatistics();
    assertThat(byNode.getSum()).isBetween(13_000L, 17_000L);
    assertThat((double) byNode.getMax()).isLessThan(1.3 * byNode.getSum() / 3);
    // Eighths are near the size that may split, so sampling decides for each. Sixteenths never do.
    run(20, () -> 500_000 + random.nextInt(1000));
    assertThat(cluster.admin().regions(NAME)).hasSizeLessThanOrEqualTo(2 + 16);
    assertThat(traffic()).allMatch(one -> one.requests() > byNode.getSum() / 32);

    // The next master knows which boundaries were the user's.
    cluster
        .admin()
        .flush(cluster.admin().regions(NAME).stream().map(RegionLocation::region).toList());
    cluster.expire(cluster.live.get(0));
    for (int round = 0; round < 20 && cluster.admin().regions(NAME).size() > 3; round++) {
      TestCluster.retried(
          () -> {
            pass(301);
            return true;
          });
    }
    assertThat(cluster.admin().splitKeys(NAME)).containsExactly(key(100_000), key(900_000));
    try (RowScanner rows = cluster.live.get(0).node.database().table(NAME).scan(Scan.ALL)) {
      assertThat(rows.stream()).hasSize(100);
    }
  }

  @Test
  void aHotRowIsNotSplit() {
    run(25, () -> random.nextInt(10) == 0 ? 500_000 + random.nextInt(1000) : 500_500);
    assertThat(cluster.admin().regions(NAME)).hasSize(3);
    assertThat(traffic().get(0).shape()).isEqualTo(RegionTraffic.Shape.HOT_ROW);
    assertThat(traffic().get(0).hotKeys().get(0).key()).isEqualTo(key(500_500));
  }

  @Test
  void aRisingKeyIsNotSplit() {
    AtomicLong next = new AtomicLong(200_000);
    run(25, () -> next.incrementAndGet() - random.nextInt(2000));
    assertThat(cluster.admin().regions(NAME)).hasSize(3);
    assertThat(traffic().get(0).shape()).isEqualTo(RegionTraffic.Shape.RISING);
  }

  @Test
  void aBurstIsNotSplit() {
    run(6, () -> 500_000 + random.nextInt(1000));
    for (int i = 0; i < 20; i++) {
      pass(1);
    }
    assertThat(cluster.admin().regions(NAME)).hasSize(3);
  }
}

package basalt.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportTest {
  @Test
  void marksOnlyTheTargetsThatAreMissed() {
    BenchReport report = new BenchReport(Map.of(Line.C, 9.25));
    report.addTimeToReady(Peer.BASALT, Duration.ofSeconds(1));
    report.addTimeToReady(Peer.HBASE, Duration.ofSeconds(12));
    report.add(Peer.BASALT, Line.C, new Sample(3000, 1, 20));
    report.add(Peer.HBASE, Line.C, new Sample(2000, 1, 50));
    assertThat(report.toString())
        .contains("2.50x (5.0) MISS", "1.50x (1.0)  ", "  9.25\n", "12.00x (6.0)\n");
    assertThat(report.cpuLeads()).isEqualTo(Map.of(Line.C, 2.5));
  }
}

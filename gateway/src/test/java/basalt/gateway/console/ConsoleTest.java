package basalt.gateway.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.Activity;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.ServerName;
import basalt.api.admin.TrafficSample;
import basalt.api.schema.FamilySchema;
import basalt.gateway.TestGateway;
import basalt.gateway.rows.TableViews;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the console's script, Prometheus and an orchestrator are sent. */
class ConsoleTest {
  @TempDir Path folder;

  @Test
  void metricsAreInPrometheusFormat() throws Exception {
    try (TestGateway test = new TestGateway(folder, Map.of("slow.request.time", "0"))) {
      test.database.admin().addFamily(test.table.name(), FamilySchema.of("a\"b"));
      test.addPeerThatIsDown();
      IntStream.range(0, 3).forEach(row -> test.put("secret" + row, "v"));
      String node = "{node=\"" + test.server.name().address() + "\"";

      Awaitility.await().until(() -> !test.database.admin().status().get(0).problems().isEmpty());
      String text = test.get("/metrics").body();
      assertThat(text.lines())
          .allMatch(
              line ->
                  line.matches(
                      "# (HELP|TYPE) basalt_\\w+ .+|basalt_\\w+\\{(\\w+=\"([^\"\\\\]|\\\\.)*\",?)+}"
                          + " \\d+(\\.\\d*[1-9])?"))
          .doesNotHaveDuplicates()
          .contains(
              "basalt_node_up" + node + "} 1",
              "# TYPE basalt_cache_hits_total counter",
              "basalt_peer_failing" + node + ",peer=\"away\",table=\"t\"} 1",
              "# TYPE basalt_request_duration_seconds histogram",
              "basalt_request_duration_seconds_count" + node + ",operation=\"write\"} 3",
              "basalt_request_duration_seconds_bucket"
                  + node
                  + ",operation=\"write\",le=\"+Inf\"} 3",
              "basalt_family_store_files{family=\"a\\\"b\","
                  + node.substring(1)
                  + ",table=\"t\"} 0");
      assertThat(text).contains("le=\"0.000001\"").doesNotContain("secret");
      assertThat(Files.readString(Path.of("../docs/monitoring.md")))
          .contains(
              text.lines()
                  .filter(line -> line.startsWith("# TYPE"))
                  .map(line -> "`" + line.split(" ")[2] + "`")
                  .toList());
    }
  }

  @Test
  void aNodeThatIsNotReadyIsStillLive() throws Exception {
    try (TestGateway test = new TestGateway(folder, Map.of())) {
      assertThat(test.answer("GET", "/health/ready", "")).isEqualTo("200 ready");
      test.isReady = false;
      assertThat(test.answer("GET", "/health/ready", "")).isEqualTo("503 not ready");
      assertThat(test.answer("GET", "/health/live", "")).isEqualTo("200 live");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void fiveNeighboursAreOneLineWhereTheyLieAndAreNamed(boolean isFlushed) throws Exception {
    try (TestGateway test = new TestGateway(folder, Map.of())) {
      IntFunction<Bytes> key = row -> Bytes.of("row%04d".formatted(row));
      TableViews.writeAll(
          test.table,
          IntStream.range(0, 5000)
              .mapToObj(row -> Mutation.put(key.apply(row)).value("f", "q", key.apply(row)).build())
              .toList());
      if (isFlushed) {
        test.database
            .admin()
            .flush(List.of(test.database.admin().regions(test.table.name()).get(0).region()));
      }
      IntStream.range(0, 2000).forEach(get -> test.table.get(key.apply(3700 + get % 5)));

      JsonNode map = new ObjectMapper().readTree(test.get("/console/heat?by=reads").body());
      List<String> labels = map.get("bands").findValuesAsText("hottest");
      assertThat(IntStream.range(0, labels.size()).filter(band -> !labels.get(band).isEmpty()))
          .hasSizeBetween(1, 2)
          .allMatch(band -> band > 30 && band < 44 && labels.get(band).startsWith("row370"));
      assertThat(map.get("keys").findValuesAsText("key"))
          .containsExactlyInAnyOrder("row3700", "row3701", "row3702", "row3703", "row3704");
    }
  }

  @Test
  void aQueryIsListedUntilItsResultIsClosedAndCancellingItSparesTheOthers() throws Exception {
    try (TestGateway test = new TestGateway(folder, Map.of());
        Connection connection =
            DriverManager.getConnection(test.url().replace("http:", "jdbc:basalt:"));
        Statement first = connection.createStatement();
        Statement second = connection.createStatement()) {
      Supplier<List<Activity.Query>> running =
          () -> test.database.admin().status().get(0).activity().queries();
      first.execute("CREATE TABLE n (k INTEGER PRIMARY KEY)");
      first.execute("UPSERT INTO n VALUES (1), (2), (3), (4)");
      connection.commit();
      assertThatThrownBy(() -> first.execute("SELECT 1 / (k - k) FROM n"))
          .isInstanceOf(SQLException.class);
      assertThat(running.get()).isEmpty();

      first.setFetchSize(1);
      second.setFetchSize(1);
      ResultSet doomed = first.executeQuery("SELECT k FROM n");
      ResultSet spared = second.executeQuery("SELECT -k FROM n");
      assertThat(running.get())
          .extracting(Activity.Query::sql, Activity.Query::rows)
          .containsExactly(tuple("SELECT k FROM n", 1L), tuple("SELECT -k FROM n", 1L));
      String path = "/console/queries/" + running.get().get(0).id();
      assertThat(test.answer("DELETE", path, "")).isEqualTo("204");
      assertThat(running.get()).hasSize(1);
      assertThat(doomed.next() && spared.next() && spared.next()).isTrue();
      assertThatThrownBy(doomed::next).hasMessageContaining("cancelled");
      assertThat(test.answer("DELETE", path, "")).startsWith("404");
      spared.close();
      Awaitility.await().until(() -> running.get().isEmpty());
    }
  }

  @Test
  void aHotRangeStandsOutFromAnEvenBackground() {
    RegionInfo region = new RegionInfo(TableName.of("t"), KeyRange.ALL, 2);
    List<TrafficSample> samples = new ArrayList<>();
    for (int key = 0; key < 10_000; key++) {
      samples.add(
          new TrafficSample(region, Bytes.of("user%04d".formatted(key)), 59_500, false, 10, 1));
      samples.add(
          new TrafficSample(
              region, Bytes.of("user%04d".formatted(5100 + key % 50)), 0, true, 10, 2));
    }
    Function<HeatMap.Measure, List<HeatMap.Band>> map =
        measure ->
            HeatMap.of(
                    List.of(new RegionLocation(region, new ServerName("h", 1, 1), 1, true)),
                    samples,
                    Duration.ofMinutes(1),
                    measure,
                    (stored, parts) -> List.of())
                .bands();

    assertThat(map.apply(HeatMap.Measure.READS))
        .hasSize(48)
        .allMatch(band -> Math.abs(band.sums[0] - 208) <= 2 && band.sums[59] == 0);
    assertThat(map.apply(HeatMap.Measure.WRITES).get(24).sums[59]).isEqualTo(20_000);
    assertThat(map.apply(HeatMap.Measure.BYTES).get(24).sums[59]).isEqualTo(200_000);
  }

  @Test
  void aSessionsStateTravelsWithItsRequestsOrUseIsRefused() throws Exception {
    try (TestGateway test = new TestGateway(folder, Map.of())) {
      for (String sql :
          List.of(
              "CREATE SEQUENCE s1.n START WITH 7", "CREATE TABLE s1.o (k INTEGER PRIMARY KEY)")) {
        assertThat(test.answer("POST", "/console/sql", "{\"sql\":\"" + sql + "\"}"))
            .isEqualTo("200 {\"changed\":0}");
      }
      assertThat(test.answer("POST", "/console/sql", "{\"sql\":\"USE s1\"}"))
          .startsWith("400 USE would be forgotten");
      assertThat(test.answer("POST", "/console/sql", "{\"sql\":\"BEGIN\"}"))
          .startsWith("400 Here each statement is a transaction");

      String answer = "{\"session\":{}}";
      for (String sql :
          List.of(
              "USE s1",
              "UPSERT INTO o VALUES (NEXT VALUE FOR n)",
              "SELECT k + CURRENT VALUE FOR n FROM o")) {
        String session = answer.substring(answer.indexOf("\"session\""));
        answer = test.answer("POST", "/console/sql", "{\"sql\":\"" + sql + "\"," + session);
        assertThat(answer).startsWith("200");
      }
      assertThat(answer).contains("[[\"14\"]]");
    }
  }
}

package basalt.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.access.AccessControl;
import basalt.api.access.Action;
import basalt.api.access.Grant;
import basalt.api.access.PolicyChange;
import basalt.api.access.Scope;
import basalt.api.access.Secrets;
import basalt.server.security.Authority;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged connector in a real worker, which is killed and given other numbers of tasks. */
@EnabledIfSystemProperty(named = "applications", matches = "true")
class ConnectWorkerIT {
  private static final Pattern VALUE = Pattern.compile("\"type\":\"PUT\",\"value\":\"([^\"]*)\"");
  private static final int WRITES = Integer.getInteger("kafka.writes", 30_000);

  private final Map<String, List<String>> received = new TreeMap<>();
  private int count;
  private int repeats;

  @ParameterizedTest(name = "exactly once: {0}")
  @ValueSource(booleans = {true, false})
  void noChangeIsLostOrOutOfOrder(boolean isExactlyOnce, @TempDir Path folder) throws Exception {
    Path keys = folder.resolve("keys");
    new Authority(keys).create(List.of(), "admin");
    Map<String, String> secured =
        Map.of(
            "authentication", "true", "tls.key", keys + "/node.pem", "tls.trust", keys + "/ca.pem");
    try (NumberedRows rows = new NumberedRows(folder.resolve("data"), secured);
        KafkaProcesses kafka = new KafkaProcesses(folder);
        KafkaConsumer<String, String> consumer = consumerOf(kafka)) {
      kafka.startBroker();
      kafka.startWorker(isExactlyOnce);
      Map<String, String> settings = rows.connectorSettings();
      settings.putAll(
          Map.of(
              "connector.class",
              BasaltSourceConnector.class.getName(),
              "tasks.max",
              "2",
              "exactly.once.support",
              isExactlyOnce ? "required" : "requested"));
      AccessControl access = rows.database.admin().access();
      access.change(new PolicyChange.SetPassword("eve", Secrets.hashPassword("a long password")));
      access.change(
          new PolicyChange.Give(
              new Grant("eve", Scope.of(NumberedRows.NAME), Action.parse("R")), true));
      settings.putAll(
          isExactlyOnce
              ? Map.of("basalt.login", new Authority(keys).addUser("eve").toString())
              : Map.of(
                  "basalt.trust",
                  keys + "/ca.pem",
                  "basalt.user",
                  "eve",
                  "basalt.password",
                  "a long password"));
      rows.write(WRITES);
      kafka.configure(settings);
      consumer.subscribe(List.of("t"));
      receive(consumer, kafka, WRITES);

      rows.reshape();
      rows.write(2 * WRITES);
      receive(consumer, kafka, WRITES + 1);
      kafka.killWorker();
      rows.reshape();
      rows.write(WRITES);
      kafka.startWorker(isExactlyOnce);
      receive(consumer, kafka, 3 * WRITES);

      for (String tasks : List.of("3", "1")) {
        settings.put("tasks.max", tasks);
        kafka.configure(settings);
        rows.write(WRITES);
        receive(consumer, kafka, NumberedRows.countOf(rows.written));
      }
      assertThat(received).isEqualTo(rows.written);
      assertThat(kafka.status()).doesNotContain("FAILED");
      if (isExactlyOnce) {
        assertThat(repeats).isZero();
      }
    }
  }

  private static KafkaConsumer<String, String> consumerOf(KafkaProcesses kafka) {
    return new KafkaConsumer<>(
        Map.of(
            "bootstrap.servers",
            kafka.broker,
            "group.id",
            "test",
            "auto.offset.reset",
            "earliest",
            "isolation.level",
            "read_committed"),
        new StringDeserializer(),
        new StringDeserializer());
  }

  /** Reads until it has so many different changes. None may come before its row's earlier ones. */
  private void receive(KafkaConsumer<String, String> consumer, KafkaProcesses kafka, int wanted)
      throws Exception {
    Instant deadline = Instant.now().plusSeconds(180);
    while (count < wanted) {
      if (Instant.now().isAfter(deadline)) {
        throw new AssertionError(count + " of " + wanted + " changes came. " + kafka.status());
      }
      for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(100))) {
        Matcher value = VALUE.matcher(record.value());
        assertThat(value.find()).isTrue();
        String number = new String(Base64.getDecoder().decode(value.group(1)), UTF_8);
        List<String> values = received.computeIfAbsent(record.key(), any -> new ArrayList<>());
        if (Integer.parseInt(number) < values.size()) {
          repeats++;
        } else {
          assertThat(number).isEqualTo(Integer.toString(values.size()));
          values.add(number);
          count++;
        }
      }
    }
  }
}

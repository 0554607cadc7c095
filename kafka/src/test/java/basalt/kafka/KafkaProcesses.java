package basalt.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A Kafka broker and a Connect worker, each in a process that has Basalt only as a plugin. */
final class KafkaProcesses implements AutoCloseable {
  final String broker = "127.0.0.1:" + freePort();
  private final String rest = "http://127.0.0.1:" + freePort();
  private final HttpClient http = HttpClient.newHttpClient();
  private final List<Process> processes = new ArrayList<>();
  private final Path folder;
  private Process worker;

  KafkaProcesses(Path folder) {
    this.folder = folder;
  }

  private static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void startBroker() throws Exception {
    String controller = "127.0.0.1:" + freePort();
    String settings =
        Files.writeString(
                folder.resolve("broker.properties"),
                """
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@%2$s
                controller.listener.names=CONTROLLER
                listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
                log.dirs=%3$s
                num.partitions=3
                group.initial.rebalance.delay.ms=0
                group.min.session.timeout.ms=1000
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                """
                    .formatted(broker, controller, folder.resolve("topics")))
            .toString();
    assertThat(
            java(
                    "kafka.tools.StorageTool",
                    "format",
                    "-t",
                    "YmFzYWx0LWthZmthLXRlcw",
                    "-c",
                    settings)
                .waitFor())
        .isZero();
    java("kafka.Kafka", settings);
  }

  void startWorker(boolean isExactlyOnce) throws Exception {
    Path plugins = Files.createDirectories(folder.resolve("plugins"));
    if (worker == null) {
      Files.copy(Path.of("basalt-kafka.jar"), plugins.resolve("basalt-kafka.jar"));
    }
    Path settings =
        Files.writeString(
            folder.resolve("worker.properties"),
            """
            bootstrap.servers=%s
            listeners=%s
            plugin.path=%s
            exactly.once.source.support=%s
            plugin.discovery=service_load
            group.id=connect
            session.timeout.ms=6000
            heartbeat.interval.ms=1000
            scheduled.rebalance.max.delay.ms=0
            offset.flush.interval.ms=500
            key.converter=org.apache.kafka.connect.converters.ByteArrayConverter
            value.converter=org.apache.kafka.connect.json.JsonConverter
            value.converter.schemas.enable=false
            config.storage.topic=configs
            config.storage.replication.factor=1
            offset.storage.topic=offsets
            offset.storage.replication.factor=1
            offset.storage.partitions=1
            status.storage.topic=status
            status.storage.replication.factor=1
            status.storage.partitions=1
            """
                .formatted(broker, rest, plugins, isExactlyOnce ? "enabled" : "disabled"));
    worker = java("org.apache.kafka.connect.cli.ConnectDistributed", settings.toString());
  }

  void killWorker() throws InterruptedException {
    worker.destroyForcibly().waitFor();
  }

  /** Creates or changes the connector, once the worker takes calls. */
  void configure(Map<String, String> settings) {
    String json =
        settings.entrySet().stream()
            .map(one -> "\"%s\":\"%s\"".formatted(one.getKey(), one.getValue()))
            .collect(Collectors.joining(",", "{", "}"));
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(rest + "/connectors/basalt/config"))
            .header("Content-Type", "application/json")
            .PUT(HttpRequest.BodyPublishers.ofString(json))
            .build();
    await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofSeconds(1))
        .ignoreException(ConnectException.class)
        .untilAsserted(
            () -> {
              HttpResponse<String> response =
                  http.send(request, HttpResponse.BodyHandlers.ofString());
              assertThat(response.statusCode()).as(response.body()).isBetween(200, 201);
            });
  }

  String status() throws Exception {
    return http.send(
            HttpRequest.newBuilder(URI.create(rest + "/connectors/basalt/status")).build(),
            HttpResponse.BodyHandlers.ofString())
        .body();
  }

  private Process java(String... mainAndArguments) throws IOException {
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(
                entry ->
                    entry.endsWith(".jar")
                        && !Path.of(entry)
                            .getFileName()
                            .toString()
                            .matches("(basalt|netty|hbase)-.*"))
            .collect(Collectors.joining(File.pathSeparator));
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-cp",
                classPath));
    command.addAll(List.of(mainAndArguments));
    Process process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(
                ProcessBuilder.Redirect.appendTo(new File(mainAndArguments[0] + ".log")))
            .start();
    processes.add(process);
    return process;
  }

  @Override
  public void close() {
    processes.forEach(process -> process.destroyForcibly().onExit().join());
  }
}

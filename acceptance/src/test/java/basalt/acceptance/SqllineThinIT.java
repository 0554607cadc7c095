package basalt.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Phoenix's own thin client, started as its script starts it, works on the HTTP port. */
@EnabledIfSystemProperty(named = OutsideJars.APPLICATIONS, matches = "true")
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class SqllineThinIT {
  @AutoClose private final Node node = new Node();

  @ParameterizedTest
  @ValueSource(strings = {"PROTOBUF", "JSON"})
  void itWritesReadsAndBrowses(String format, @TempDir Path scratch) throws Exception {
    Path script =
        Files.write(
            scratch.resolve("script.sql"),
            List.of(
                "CREATE TABLE thin (k INTEGER PRIMARY KEY, v VARCHAR, a INTEGER[], t TIMESTAMP);",
                "UPSERT INTO thin VALUES (1, 'fo' || 'und', ARRAY[3, 4], '2020-01-02 03:04:05.6');",
                "SELECT * FROM thin;",
                "!tables",
                "!columns thin",
                "!quit"));
    String url =
        "jdbc:phoenix:thin:url=http://localhost:%d;serialization=%s"
            .formatted(node.ports().auxiliary(), format);
    assertThat(
            Program.succeed(
                OutsideJars.java(
                    OutsideJars.ofApplication("phoenix-thin"),
                    "org.apache.phoenix.queryserver.client.SqllineWrapper",
                    "-d",
                    "org.apache.phoenix.queryserver.client.Driver",
                    "-u",
                    url,
                    "-n",
                    "none",
                    "-p",
                    "none",
                    "--isolation=TRANSACTION_READ_COMMITTED",
                    "--outputFormat=csv",
                    "--run=" + script)))
        .contains("'1','found','[3, 4]','2020-01-02 03:04:05.6", "'THIN','TABLE'", "'THIN','V'");
  }
}

package example.coprocessors;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.RowKey;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.client.Basalt;
import basalt.server.Server;
import basalt.server.settings.Settings;
import basalt.shell.Shell;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loads the jar that this module builds, as the manual says to. */
class ExamplesIT {
  @TempDir Path data;

  private static String run(Database database, String script) {
    StringWriter printed = new StringWriter();
    PrintWriter out = new PrintWriter(printed);
    int exitCode =
        new Shell(database, new Shell.Output(out, out, false, false, ""))
            .run(new BufferedReader(new StringReader(script)));
    assertThat(exitCode).as("%s", printed).isZero();
    return printed.toString();
  }

  private static List<String> entries(Database database) {
    try (RowScanner rows = database.table("people_by_city").scan(Scan.ALL)) {
      return rows.stream()
          .map(row -> RowKey.read(row.key()))
          .map(key -> key.text() + " " + key.text())
          .toList();
    }
  }

  @Test
  void theManualsScriptAttachesAllThree() throws IOException {
    Files.copy(
        Path.of("target/examples.jar"),
        Files.createDirectory(data.resolve("coprocessors")).resolve("examples.jar"));
    Settings settings =
        Settings.of(Map.of("data", data.toString(), "port", "0", "zookeeper.port", "0"));
    try (Server server = Server.start(settings);
        Database database = Basalt.connect(server.name().address())) {
      String printed = run(database, Files.readString(Path.of("../coprocessors.hbase")));
      assertThat(printed.substring(printed.lastIndexOf("ROW"))).contains("alan", "1 row(s)");
      assertThat(entries(database)).containsExactly("London ada", "Wilmslow alan");

      Table people = database.table("people");
      LongStream.rangeClosed(1, 100)
          .forEach(
              i -> people.write(Mutation.put(Bytes.of("p" + i)).value("info", "age", Bytes.of(i))));
      run(database, "split 'people', 'p5'");
      assertThat(SumEndpoint.sum(people, KeyRange.ALL, "info", "age")).isEqualTo(5050);

      run(
          database,
          """
          alter 'people', METHOD => 'table_remove_coprocessor', CLASSNAME => 'example.coprocessors.IndexObserver'
          put 'people', 'grace', 'info:city', 'Arlington'
          alter 'people', COPROCESSOR => {JAR_PATH => 'examples.jar', CLASSNAME => 'example.coprocessors.IndexObserver', PRIORITY => 5,
            PROPERTIES => {'table' => 'people_by_city', 'family' => 'info', 'qualifier' => 'born'}}
          put 'people', 'grace', 'info:born', 'New York'
          """);
      assertThat(entries(database))
          .containsExactly("London ada", "New York grace", "Wilmslow alan");
    }
  }
}

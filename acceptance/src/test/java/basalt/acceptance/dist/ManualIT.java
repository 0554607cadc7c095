package basalt.acceptance.dist;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.acceptance.Program;
import basalt.api.Database;
import basalt.api.TableName;
import basalt.api.admin.TableStatus;
import basalt.bench.peer.Checkout;
import basalt.bench.peer.ServerProcess;
import basalt.cli.Main;
import basalt.client.Basalt;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/**
 * Runs the commands of the README and of each page, in order, with the package as {@code ./basalt}.
 * Only their hosts, ports and absolute paths are changed.
 */
class ManualIT {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*)\n(.*?)^```");

  /**
   * The build, of which this test is a part, what installs the package, and HBase's own command.
   */
  private static final Pattern NOT_RUN =
      Pattern.compile("(mvn|bench/\\S+|\\.ci/\\w+|sudo|docker|hbase)( .*)?");

  /**
   * These need HDFS, HBase, its files, Phoenix or MySQL, and have tests of their own. Here they
   * must parse.
   */
  private static final Pattern ONLY_PARSED =
      Pattern.compile(
          "\\./basalt (cluster|migrate|server --zookeeper|import"
              + " (jdbc|hbase|hfile|phoenix)|(im|ex)port snapshot) .*");

  private static final String PEOPLE =
      "create 'people', 'info'; put 'people', 'ada', 'info:city', 'London'\n";

  /** What a page takes for granted. It comes before the page's shell scripts, or else first. */
  private static final Map<String, String> GIVEN =
      Map.of(
          "docs/import-export.md",
          PEOPLE.replace("people", "t"),
          "docs/schema-design.md",
          PEOPLE.replace("people", "t"),
          "docs/coprocessors.md",
          PEOPLE,
          "docs/sql.md",
          PEOPLE,
          "docs/security.md",
          PEOPLE + "create_namespace 'shop'\n");

  private static Path work;
  private static ServerProcess shared;
  private static Database database;

  private final Map<String, String> exported = new HashMap<>();

  /** The shared one, until the page starts its own. */
  private ServerProcess server = shared;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    work = Files.createDirectory(folder.resolve("work"));
    Unpacked basalt = Unpacked.into(folder);
    shared = basalt.serve(work);
    database = Basalt.connect("localhost:" + shared.ports().rpc());
    Files.writeString(
            work.resolve("basalt"),
            """
            #!/bin/sh
            case "$*" in
              server* | secure* | verify* | inspect* | *--data* | *--connect* | *--driver-jar*) ;;
              *) set -- "$@" --connect "localhost:${PORT:?}" ;;
            esac
            exec %s "$@"
            """
                .formatted(basalt.script()))
        .toFile()
        .setExecutable(true);
    Files.createSymbolicLink(work.resolve("examples"), Checkout.file("examples"));
    Files.writeString(work.resolve("grades.csv"), "student,course,points\nada,maths,99\n");
    Files.writeString(work.resolve("sales.csv"), "Id;Unit price;Sold\n1001;9,50;25.02.2024\n");
    Files.writeString(work.resolve("events.jsonl"), "{\"id\": 1, \"kind\": \"login\"}\n");
    Files.write(
        work.resolve("some-keys.txt"),
        IntStream.range(0, 100).mapToObj(key -> "key" + key).toList());
    Files.copy(
        Checkout.file("examples/coprocessors/target/examples.jar"),
        Files.createDirectories(work.resolve("basalt-data/coprocessors")).resolve("examples.jar"));
  }

  @AfterAll
  static void stop() {
    database.close();
    shared.close();
  }

  @AfterEach
  void tidy() {
    stopOwnServer();
    for (TableStatus table : database.admin().tables()) {
      if (!table.name().namespace().equals(TableName.SYSTEM_NAMESPACE)) {
        database.admin().disableTable(table.name());
        database.admin().deleteTable(table.name());
      }
    }
  }

  private void stopOwnServer() {
    if (server != shared) {
      server.close();
      server = shared;
    }
  }

  static List<String> pages() {
    return Stream.concat(
            Stream.of("README.md"),
            Stream.of(Checkout.file("docs").toFile().list())
                .filter(name -> name.endsWith(".md"))
                .sorted()
                .map(name -> "docs/" + name))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void itsCommandsSucceed(String page) throws Exception {
    String content = Files.readString(Checkout.file(page));
    String given = GIVEN.getOrDefault(page, "");
    if (!given.isEmpty() && !content.contains("```ruby")) {
      run("./basalt shell", given);
    }
    for (MatchResult block : BLOCK.matcher(content).results().toList()) {
      String text = block.group(2);
      switch (block.group(1)) {
        case "sh" -> {
          for (String line : text.replaceAll(" *\\\\\n *", " ").lines().toList()) {
            runLine(line.replaceFirst(" +# .*", ""));
          }
        }
        case "ruby" -> {
          // A page with a server of its own has the shared one as its peer.
          run(
              "./basalt shell",
              given + text.replace("west.example.com:16020", "localhost:" + shared.ports().rpc()));
          given = "";
        }
        case "sql" -> run("./basalt sql", text);
        case "" -> replay(text);
        default -> {}
      }
    }
  }

  /** Types what follows the prompts of a transcript. */
  private void replay(String text) throws Exception {
    Matcher command = Pattern.compile("\\$ (.*)").matcher(text);
    if (command.lookingAt()) {
      String typed =
          Pattern.compile("(?m)^\\w+:\\d+[>*] (.*\n)")
              .matcher(text)
              .results()
              .map(line -> line.group(1))
              .collect(Collectors.joining());
      assertThat(typed).isNotEmpty();
      run(command.group(1), typed);
    }
  }

  private void runLine(String written) throws Exception {
    String line =
        written
            .replaceAll(
                " /(tmp|srv|backups)", " " + Matcher.quoteReplacement(work.toString()) + "/$1")
            .replaceAll("\\w+\\.example\\.com", "localhost")
            .replaceAll("10\\.0\\.0\\.\\d+", "127.0.0.1")
            .replace(":16010", ":" + server.ports().auxiliary())
            .replace(":16020", ":" + server.ports().rpc())
            .replaceAll(
                "basalt-data/(\\S+)/[-\\d]+\\.store", "\\$(ls basalt-data/$1/*.store | head -n 1)");
    Matcher export = Pattern.compile("export (\\w+)=(\\S*)").matcher(line);
    if (export.matches()) {
      exported.put(export.group(1), export.group(2));
    } else if (ONLY_PARSED.matcher(written).matches()) {
      new CommandLine(Main.class).parseArgs(written.substring("./basalt ".length()).split(" +"));
    } else if (line.contains("./basalt server")) {
      stopOwnServer();
      server =
          Unpacked.start(
              line.contains("--data")
                  ? line
                  : line + " --data " + Files.createTempDirectory(work, "data"),
              work);
    } else if (!NOT_RUN.matcher(line).matches()) {
      run(line, line.contains(" password ") ? "a password for the test\n" : "");
    }
  }

  private void run(String line, String input) throws Exception {
    ProcessBuilder command =
        Unpacked.isolated(new ProcessBuilder("bash", "-o", "pipefail", "-c", line), work);
    command.environment().putAll(exported);
    command.environment().put("PORT", Integer.toString(server.ports().rpc()));
    Program.succeed(
        command.redirectInput(Files.writeString(work.resolve("input"), input).toFile()));
  }
}

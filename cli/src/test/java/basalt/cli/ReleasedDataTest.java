package basalt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Database;
import basalt.client.Basalt;
import basalt.shell.Shell;
import basalt.shell.sql.ResultFormat;
import basalt.shell.sql.SqlShell;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What a release stored opens whole, and gives the answers that the release itself gave. The script
 * {@code releases/make} has a release write its samples.
 */
class ReleasedDataTest {
  private static final Path RELEASES = Path.of("src/test/resources/releases");

  @TempDir Path folder;

  static Stream<Path> releases() throws IOException {
    try (Stream<Path> all = Files.list(RELEASES)) {
      return all.filter(Files::isDirectory).toList().stream();
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void aKilledServersFolderOpens(Path release) throws IOException {
    Commands commands = copyOfData(release);
    commands.succeed("verify", commands.data());
    assertAnswers(commands, "questions", release.resolve("answers"));
    commands.with(
        database ->
            assertThat(database.admin().access().accounts())
                .filteredOn(account -> account.name().equals("ada"))
                .singleElement()
                .satisfies(account -> assertThat(account.groups()).containsExactly("staff")));
    commands.succeed("verify", commands.data());
  }

  @ParameterizedTest
  @MethodSource("releases")
  void theAnswersOutlastARestartAndASweep(Path release) throws IOException {
    Commands commands = copyOfData(release);
    commands.with(database -> database.admin().sweep());
    commands.with(database -> database.admin().sweep());
    assertAnswers(commands, "questions", release.resolve("answers"));
  }

  @ParameterizedTest
  @MethodSource("releases")
  void backupsAreRestored(Path release) throws IOException {
    Commands commands = new Commands(folder);
    commands.succeed("verify", release.resolve("backups"));
    for (String snapshot : List.of("plain", "salted", "users", "sales")) {
      commands.succeed("restore", snapshot, release.resolve("backups"));
    }
    assertAnswers(commands, "restored", release.resolve("restored"));
  }

  private Commands copyOfData(Path release) {
    Commands.copy(release.resolve("data"), folder);
    return new Commands(folder);
  }

  private static void assertAnswers(Commands commands, String questions, Path answers)
      throws IOException {
    StringWriter shell = new StringWriter();
    StringWriter sql = new StringWriter();
    try (Database database = Basalt.open(commands.data());
        BufferedReader script = Files.newBufferedReader(RELEASES.resolve(questions + ".hbase"));
        BufferedReader queries = Files.newBufferedReader(RELEASES.resolve(questions + ".sql"));
        PrintWriter shellOut = new PrintWriter(shell);
        PrintWriter sqlOut = new PrintWriter(sql)) {
      new Shell(database, new Shell.Output(shellOut, shellOut, true, false, "")).run(script);
      new SqlShell(database, ResultFormat.CSV, sqlOut, sqlOut).run(queries);
    }
    assertThat(shell.toString()).isEqualTo(Files.readString(Path.of(answers + ".jsonl")));
    assertThat(sql.toString()).isEqualTo(Files.readString(Path.of(answers + ".csv")));
  }
}

package basalt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Cell;
import basalt.api.Database;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.client.Basalt;
import basalt.shell.sql.ResultFormat;
import basalt.shell.sql.SqlShell;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs commands in this process, on one data folder. */
record Commands(Path data) {
  String succeed(Object... words) {
    return run(0, words);
  }

  String run(int status, Object... words) {
    boolean readsFiles = words[0].equals("verify") || words[0].equals("inspect");
    return execute(
        status,
        readsFiles ? words : Stream.concat(Stream.of(words), Stream.of("--data", data)).toArray());
  }

  /** Runs a command just as it is given, and returns all that it printed. */
  static String execute(int status, Object... words) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text, true);
    String[] arguments = Stream.of(words).map(Object::toString).toArray(String[]::new);
    int found = Main.commandLine().setOut(out).setErr(out).execute(arguments);
    assertThat(found).as(text.toString()).isEqualTo(status);
    return text.toString();
  }

  void with(Consumer<Database> action) {
    try (Database database = Basalt.open(data)) {
      action.accept(database);
    }
  }

  /** Returns every version. */
  List<Cell> cells(String table) {
    List<Cell> cells = new ArrayList<>();
    with(
        database ->
            database
                .table(table)
                .scan(Scan.ALL.select(Selection.builder().versions(Integer.MAX_VALUE).build()))
                .forEach(row -> cells.addAll(row.cells())));
    return cells;
  }

  List<String> lines(String table) {
    return cells(table).stream()
        .map(
            cell ->
                cell.row().toText()
                    + " "
                    + cell.family().toText()
                    + ":"
                    + cell.qualifier().toText()
                    + "="
                    + cell.value().toText())
        .toList();
  }

  /** Runs SQL, and returns the rows of its queries as lines of CSV, without the first header. */
  List<String> sql(String script) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text, true);
    try (Database database = Basalt.open(data)) {
      int status =
          new SqlShell(database, ResultFormat.CSV, out, out)
              .run(new BufferedReader(new StringReader(script)));
      assertThat(status).as(text.toString()).isZero();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString().lines().skip(1).toList();
  }

  /** Returns the files in a tree whose names have an ending, in order. */
  static List<Path> files(Path root, String suffix) {
    try (Stream<Path> all = Files.walk(root)) {
      return all.filter(file -> Files.isRegularFile(file) && file.toString().endsWith(suffix))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void copy(Path from, Path to) {
    try {
      for (Path file : files(from, "")) {
        Path target = to.resolve(from.relativize(file));
        Files.createDirectories(target.getParent());
        Files.copy(file, target);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

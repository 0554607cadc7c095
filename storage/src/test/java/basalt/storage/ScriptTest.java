package basalt.storage;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Condition;
import basalt.api.Durability;
import basalt.api.Mutation;
import basalt.api.Nonce;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.TimeRange;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.api.schema.FamilySchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each file in {@code src/test/resources/scripts}: a line that starts with {@code >} is a
 * command, and the lines after it are what it must print. The clock starts at 1000000 and stands
 * still.
 */
class ScriptTest {
  private TestTable table;

  static Stream<Path> scripts() throws IOException {
    return Files.list(Path.of("src/test/resources/scripts")).sorted();
  }

  @ParameterizedTest
  @MethodSource("scripts")
  void printsWhatTheScriptExpects(Path file) throws IOException {
    List<String> expected =
        Files.readAllLines(file).stream()
            .filter(line -> !line.isBlank() && !line.startsWith("#"))
            .toList();
    List<String> printed = new ArrayList<>();
    for (String line : expected) {
      if (line.startsWith("> ")) {
        printed.add(line);
        try {
          run(Command.parse(line.substring(2))).forEach(printed::add);
        } catch (BasaltException e) {
          printed.add(e.code() + ": " + e.getMessage());
        }
      }
    }
    assertThat(String.join("\n", printed)).isEqualTo(String.join("\n", expected));
    table.close();
  }

  /** A verb, its plain words, and its {@code key=value} words. */
  private record Command(String verb, List<String> words, Map<String, String> options) {
    static Command parse(String line) {
      List<String> all = List.of(line.split(" +"));
      Map<String, String> options = new HashMap<>();
      all.stream()
          .filter(word -> word.contains("="))
          .map(word -> word.split("="))
          .forEach(pair -> options.put(pair[0], pair[1]));
      return new Command(
          all.get(0), all.stream().skip(1).filter(word -> !word.contains("=")).toList(), options);
    }

    long number(String key, long ifAbsent) {
      return options.containsKey(key) ? Long.parseLong(options.get(key)) : ifAbsent;
    }

    Bytes row() {
      return Bytes.of(words.get(0));
    }

    Bytes columnPart(int index) {
      return Bytes.of(words.get(1).split(":", -1)[index]);
    }

    FamilySchema family() {
      FamilySchema family = FamilySchema.of(words.get(0));
      for (Map.Entry<String, String> option : options.entrySet()) {
        family = family.with(option.getKey(), option.getValue());
      }
      return family;
    }
  }

  private Stream<String> run(Command command) throws IOException {
    switch (command.verb()) {
      case "create" -> table = TestTable.of(command.family());
      case "add-family" -> table.alter(table.schema().withFamily(command.family()));
      case "drop-family" -> table.alter(table.schema().withoutFamily(command.family().name()));
      case "clock" -> table.clock.advance(Long.parseLong(command.words().get(0)));
      case "flush" -> table.flush();
      case "compact" -> table.compact(false);
      case "major-compact" -> table.compact(true);
      case "restart" -> table.restart();
      case "power-cut" -> table.cutPower();
      case "idle" -> table.idle(10);
      case "files" -> {
        table.sweep();
        return table.files(".store").stream();
      }
      case "scan", "raw" -> {
        Selection selection =
            Selection.builder()
                .versions(Integer.MAX_VALUE)
                .raw(command.verb().equals("raw"))
                .timeRange(new TimeRange(0, command.number("before", Long.MAX_VALUE)))
                .build();
        return table.scan(Scan.ALL.select(selection)).stream().map(ScriptTest::show);
      }
      default -> {
        return write(command);
      }
    }
    return Stream.empty();
  }

  private Stream<String> write(Command command) {
    Mutation.Builder mutation =
        switch (command.verb()) {
          case "put" -> Mutation.put(command.row());
          case "increment" -> Mutation.increment(command.row());
          case "append" -> Mutation.append(command.row());
          default -> Mutation.delete(command.row());
        };
    mutation
        .at(command.number("at", Cell.LATEST))
        .ttl(Duration.ofMillis(command.number("ttl", Mutation.FOREVER)))
        .durability(
            Durability.valueOf(command.options().getOrDefault("durability", "USE_DEFAULT")));
    if (command.words().size() == 3) {
      String value = command.words().get(2);
      mutation.value(
          command.columnPart(0),
          command.columnPart(1),
          command.verb().equals("increment") ? Bytes.of(Long.parseLong(value)) : Bytes.of(value));
    } else if (command.words().size() == 2) {
      mutation.marker(
          CellType.valueOf(command.verb().toUpperCase(Locale.ROOT).replace('-', '_')),
          command.columnPart(0),
          command.columnPart(1));
    }
    Write write = Write.of(mutation.build());
    if (command.options().containsKey("if")) {
      write =
          write.onlyIf(
              Condition.isEqual(
                  command.row(),
                  command.columnPart(0).toText(),
                  command.columnPart(1).toText(),
                  Bytes.of(command.options().get("if"))));
    }
    WriteResult result = table.await(table.submit(write, new Nonce(7, command.number("nonce", 0))));
    return result.applied()
        ? result.cells().stream().map(ScriptTest::show)
        : Stream.of("not applied");
  }

  private static String show(Cell cell) {
    boolean isCounter = cell.value().length() == Long.BYTES && cell.value().array()[0] == 0;
    Object content =
        cell.type() != CellType.PUT
            ? cell.type()
            : isCounter ? cell.value().toLong() : cell.value();
    return cell.row() + " " + cell.column() + " " + cell.timestamp() + " " + content;
  }
}

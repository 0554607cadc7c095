package basalt.shell.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.Spelling;
import basalt.shell.language.Argument;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The text of {@code help.txt}. A line {@code # group} starts a group, and {@code ## name ...} the
 * topic of one or more commands. Lines indented by two blanks are examples.
 */
public final class Help {
  /** One topic, whose first line says in short what it is. */
  public record Topic(String group, List<String> names, List<String> lines) {}

  private Help() {}

  public static List<Topic> topics() {
    List<Topic> topics = new ArrayList<>();
    String group = "";
    try (InputStream text = requireNonNull(Help.class.getResourceAsStream("help.txt"))) {
      for (String line :
          new String(text.readAllBytes(), UTF_8).lines().filter(line -> !line.isEmpty()).toList()) {
        if (line.startsWith("# ")) {
          group = line.substring(2);
        } else if (line.startsWith("## ")) {
          topics.add(new Topic(group, List.of(line.substring(3).split(" ")), new ArrayList<>()));
        } else {
          topics.get(topics.size() - 1).lines().add(line);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return topics;
  }

  static void show(Invocation call) {
    Optional<Argument> subject = call.optional();
    call.end();
    List<Topic> topics = topics();
    List<String> lines = new ArrayList<>();
    if (subject.isEmpty()) {
      lines.add("help 'NAME' shows a command or a group, with examples. exit or Ctrl-D leaves.");
      topics.stream()
          .collect(
              Collectors.groupingBy(
                  Topic::group,
                  LinkedHashMap::new,
                  Collectors.flatMapping(
                      topic -> topic.names().stream(), Collectors.joining(", "))))
          .forEach(
              (group, names) -> lines.add("\n  Group name: " + group + "\n  Commands: " + names));
    } else {
      String name = subject.get().text();
      topics.stream()
          .filter(topic -> topic.group().equals(name) || topic.names().contains(name))
          .forEach(
              topic ->
                  lines.add(
                      String.join(", ", topic.names())
                          + ": "
                          + String.join("\n", topic.lines())
                          + "\n"));
      if (lines.isEmpty()) {
        throw subject
            .get()
            .position()
            .error(
                "There is no help on "
                    + subject.get().bytes().brief()
                    + "."
                    + Spelling.hint(
                        name, topics.stream().flatMap(topic -> topic.names().stream()).toList()));
      }
    }
    call.out().print(Bytes.of(String.join("\n", lines)));
  }
}

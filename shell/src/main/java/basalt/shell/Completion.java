package basalt.shell;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.TableName;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/**
 * Completes commands; in a command's first string, tables; and in later ones, that table's
 * families.
 */
record Completion(Database database, Set<String> commands) implements Completer {
  private static final Pattern FIRST_STRING = Pattern.compile("['\"]([^'\"]*)['\"]");

  static boolean isDelimiter(char character) {
    return Character.isWhitespace(character) || "'\",;()[]{}=>".indexOf(character) >= 0;
  }

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    suggest(line.line().substring(0, line.cursor()))
        .forEach(
            word ->
                candidates.add(
                    new Candidate(word, word, null, null, null, null, commands.contains(word))));
  }

  /** Returns all that could stand where the text ends. The reader narrows them by what is typed. */
  List<String> suggest(String beforeCursor) {
    String statement = beforeCursor.substring(beforeCursor.lastIndexOf(';') + 1).strip();
    long quotes =
        statement.chars().filter(character -> character == '\'' || character == '"').count();
    if (quotes == 0 || statement.startsWith("help")) {
      return List.copyOf(commands);
    }
    try {
      Matcher table = FIRST_STRING.matcher(statement);
      if (!table.find()) {
        return database.admin().tables().stream().map(status -> status.name().toString()).toList();
      }
      return quotes % 2 == 0
          ? List.of()
          : database.admin().table(TableName.of(table.group(1))).schema().families().stream()
              .map(family -> family.name().toString())
              .toList();
    } catch (BasaltException e) {
      return List.of();
    }
  }
}

package basalt.shell.commands;

import basalt.api.Bytes;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.filter.NamePattern;
import basalt.shell.language.Argument;
import basalt.shell.language.Position;
import basalt.shell.language.ScriptValue;
import basalt.shell.output.Printer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One run of a command: its arguments, taken from left to right, and the session. */
final class Invocation {
  private final String command;
  private final Deque<Argument> arguments;
  private final Position position;
  private final ShellContext session;
  private @Nullable Argument tableArgument;

  Invocation(String command, List<Argument> arguments, Position position, ShellContext session) {
    this.command = command;
    this.arguments = new ArrayDeque<>(arguments);
    this.position = position;
    this.session = session;
  }

  ShellContext session() {
    return session;
  }

  Admin admin() {
    return session.database().admin();
  }

  Printer out() {
    return session.printer();
  }

  Position position() {
    return position;
  }

  Argument next(String what) {
    if (arguments.isEmpty()) {
      throw position.error(command + " needs " + what + ". See help '" + command + "'.");
    }
    return arguments.remove();
  }

  /** Takes the next argument, unless there is none or it is the options. Nil counts as none. */
  Optional<Argument> optional() {
    return arguments.isEmpty() || arguments.element().isHash()
        ? Optional.empty()
        : Optional.of(arguments.remove())
            .filter(argument -> !(argument.value() instanceof ScriptValue.Nil));
  }

  /** Takes the remaining arguments, with lists spread out. */
  List<Argument> rest() {
    List<Argument> rest =
        arguments.stream().flatMap(argument -> argument.flatten().stream()).toList();
    arguments.clear();
    return rest;
  }

  /** Takes the options, if any, which must be the last argument. */
  Keywords keywords(Set<String> known) {
    Keywords keywords =
        arguments.isEmpty() || !arguments.element().isHash()
            ? Keywords.NONE
            : new Keywords(arguments.remove().entries(), known);
    end();
    return keywords;
  }

  /** Refuses arguments that are left over. Call it before changing anything. */
  void end() {
    if (!arguments.isEmpty()) {
      throw arguments
          .element()
          .position()
          .error("This is one argument too many. See help '" + command + "'.");
    }
  }

  /** Takes the last argument. */
  Argument last(String what) {
    Argument last = next(what);
    end();
    return last;
  }

  TableName tableName() {
    return tableName(next("a table"));
  }

  TableName tableName(Argument name) {
    tableArgument = tableArgument == null ? name : tableArgument;
    return name.value() instanceof ScriptValue.TableReference reference
        ? reference.name()
        : TableName.of(name.text());
  }

  TableName lastTableName() {
    return tableName(last("a table"));
  }

  Table table() {
    return session.transaction().table(session.database(), tableName());
  }

  /** Takes an optional regular expression, which a whole name must match. */
  Predicate<String> pattern() {
    return optional().map(regex -> NamePattern.compile(regex.text())).orElse(name -> true);
  }

  /** Returns the argument that first named a table. */
  Optional<Argument> tableArgument() {
    return Optional.ofNullable(tableArgument);
  }

  /** Builds a result for programs. */
  ScriptValue hash(Map<String, ScriptValue> fields) {
    return new ScriptValue.Hash(
        new TreeMap<>(fields)
            .entrySet().stream()
                .map(
                    field ->
                        new ScriptValue.Entry(
                            Bytes.of(field.getKey()),
                            position,
                            new Argument(field.getValue(), position)))
                .toList());
  }

  /** Prints names under a heading and above their count, and returns them. */
  ScriptValue listing(String heading, List<String> names) {
    out().line(heading);
    names.forEach(out()::line);
    out().footer(names.size());
    return ScriptValue.ofTexts(names);
  }

  /** Prints a yes or no, and returns it. */
  ScriptValue answer(boolean truth) {
    out().line(Boolean.toString(truth));
    return ScriptValue.of(truth);
  }
}

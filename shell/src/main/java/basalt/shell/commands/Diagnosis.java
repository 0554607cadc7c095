package basalt.shell.commands;

import basalt.api.BasaltException;
import basalt.api.Spelling;
import basalt.api.admin.Namespace;
import basalt.api.admin.Snapshot;
import basalt.api.schema.TableSchema;
import basalt.shell.language.Argument;
import basalt.shell.language.ScriptException;
import basalt.shell.language.ScriptValue;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the argument that a database's refusal is about, and the name that was probably meant. */
final class Diagnosis {
  private Diagnosis() {}

  static ScriptException of(BasaltException failure, Invocation call, List<Argument> arguments) {
    String message = failure.getMessage();
    Optional<Argument> table = call.tableArgument();
    try {
      return switch (failure.code()) {
        case TABLE_NOT_FOUND ->
            unknown(
                message,
                table.stream(),
                call.admin().tables().stream().map(status -> status.name().toString()).toList(),
                call);
        case SNAPSHOT_NOT_FOUND ->
            unknown(
                message,
                arguments.stream().limit(1),
                call.admin().snapshots().stream().map(Snapshot::name).toList(),
                call);
        case NAMESPACE_NOT_FOUND ->
            unknown(
                message,
                arguments.stream().flatMap(Diagnosis::beforeColon),
                call.admin().namespaces().stream().map(Namespace::name).toList(),
                call);
        case FAMILY_NOT_FOUND ->
            table.isEmpty()
                ? call.position().error(message)
                : unknownFamily(
                    message,
                    arguments,
                    call.admin().table(call.tableName(table.get())).schema(),
                    call);
        case TABLE_EXISTS, TABLE_NOT_ENABLED, TABLE_NOT_DISABLED ->
            table.map(Argument::position).orElse(call.position()).error(message);
        default -> call.position().error(message);
      };
    } catch (BasaltException e) {
      return call.position().error(message);
    }
  }

  private static ScriptException unknownFamily(
      String message, List<Argument> arguments, TableSchema schema, Invocation call) {
    List<String> families =
        schema.families().stream().map(family -> family.name().toString()).toList();
    return unknown(
        message + " Its families are " + String.join(", ", families) + ".",
        arguments.stream()
            .skip(1)
            .flatMap(Diagnosis::beforeColon)
            .filter(name -> message.contains(" " + name.bytes() + " ")),
        families,
        call);
  }

  private static ScriptException unknown(
      String message, Stream<Argument> suspects, List<String> known, Invocation call) {
    return suspects
        .filter(name -> name.value() instanceof ScriptValue.Text && !known.contains(name.text()))
        .findFirst()
        .map(name -> name.position().error(message + Spelling.hint(name.text(), known)))
        .orElse(call.position().error(message));
  }

  private static Stream<Argument> beforeColon(Argument argument) {
    if (argument.isHash()) {
      return argument.entries().stream().flatMap(entry -> beforeColon(entry.value()));
    }
    return argument.flatten().stream()
        .filter(item -> item.value() instanceof ScriptValue.Text)
        .map(item -> new Argument(ScriptValue.of(item.text().split(":", 2)[0]), item.position()));
  }
}

package basalt.shell.commands;

import basalt.api.TableName;
import basalt.api.admin.Namespace;
import basalt.api.admin.TableStatus;
import basalt.shell.language.Argument;
import basalt.shell.language.ScriptValue;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Creating, changing, listing and dropping namespaces. */
final class NamespaceCommands {
  private NamespaceCommands() {}

  static void addTo(Commands commands) {
    commands.addAction(
        "create_namespace",
        call -> call.admin().createNamespace(edit(Namespace.of(call.next("a name").text()), call)));
    commands.addAction(
        "alter_namespace",
        call ->
            call.admin()
                .modifyNamespace(edit(call.admin().namespace(call.next("a name").text()), call)));
    commands.addAction(
        "drop_namespace", call -> call.admin().deleteNamespace(call.last("a name").text()));
    commands.add("describe_namespace", NamespaceCommands::describe);
    commands.add(
        "list_namespace",
        call ->
            call.listing(
                "NAMESPACE",
                call.admin().namespaces().stream()
                    .map(Namespace::name)
                    .filter(call.pattern())
                    .toList()));
    commands.add(
        "list_namespace_tables",
        call -> {
          String name = call.admin().namespace(call.last("a name").text()).name();
          return call.listing(
              "TABLE",
              call.admin().tables().stream()
                  .map(TableStatus::name)
                  .filter(table -> table.namespace().equals(name))
                  .map(TableName::qualifier)
                  .toList());
        });
  }

  private static Namespace edit(Namespace namespace, Invocation call) {
    SortedMap<String, String> configuration = new TreeMap<>(namespace.configuration());
    for (Argument hash : call.rest()) {
      Map<String, String> pairs = new HashMap<>();
      hash.entries().forEach(entry -> pairs.put(entry.key().toText(), entry.value().text()));
      String method = Objects.requireNonNullElse(pairs.remove("METHOD"), "set");
      if (method.equals("set")) {
        configuration.putAll(pairs);
      } else if (method.equals("unset") && pairs.containsKey("NAME")) {
        configuration.remove(pairs.get("NAME"));
      } else {
        throw hash.expected(
            "{METHOD => 'set', 'key' => 'value'} or {METHOD => 'unset', NAME => 'key'}");
      }
    }
    return new Namespace(namespace.name(), configuration);
  }

  private static ScriptValue describe(Invocation call) {
    Namespace namespace = call.admin().namespace(call.last("a name").text());
    call.out().line("DESCRIPTION");
    call.out()
        .line(
            "{NAME => '"
                + namespace.name()
                + "'"
                + namespace.configuration().entrySet().stream()
                    .map(pair -> ", " + pair.getKey() + " => '" + pair.getValue() + "'")
                    .collect(Collectors.joining())
                + "}");
    return Description.hash(call, namespace.configuration());
  }
}

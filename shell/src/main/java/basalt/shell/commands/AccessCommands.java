package basalt.shell.commands;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.api.access.Action;
import basalt.api.access.Grant;
import basalt.api.access.PolicyChange;
import basalt.api.access.Scope;
import basalt.api.admin.Admin;
import basalt.api.admin.Namespace;
import basalt.api.admin.TableStatus;
import basalt.api.filter.NamePattern;
import basalt.shell.language.Argument;
import basalt.shell.language.ScriptValue;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Giving, taking and listing rights. */
final class AccessCommands {
  private AccessCommands() {}

  static void addTo(Commands commands) {
    commands.addAction(
        "grant",
        call -> {
          String holder = call.next("a user or @group").text();
          Set<Action> actions = Action.parse(call.next("rights out of RWXCA").text());
          call.admin()
              .access()
              .change(new PolicyChange.Give(new Grant(holder, scope(call), actions), false));
        });
    commands.addAction(
        "revoke",
        call ->
            call.admin()
                .access()
                .change(
                    new PolicyChange.Revoke(
                        new Grant(call.next("a user or @group").text(), scope(call), Set.of()))));
    commands.add("user_permission", AccessCommands::list);
  }

  private static Scope scope(Invocation call) {
    Optional<Argument> subject = call.optional();
    Bytes family = call.optional().map(Argument::bytes).orElse(Bytes.EMPTY);
    Bytes qualifier = call.optional().map(Argument::bytes).orElse(Bytes.EMPTY);
    call.end();
    if (subject.isEmpty()) {
      return new Scope("", "", family, qualifier);
    }
    return subject.get().value() instanceof ScriptValue.Text && subject.get().text().startsWith("@")
        ? new Scope(
            Scope.ofNamespace(subject.get().text().substring(1)).namespace(), "", family, qualifier)
        : Scope.of(call.tableName(subject.get()), family, qualifier);
  }

  private static ScriptValue list(Invocation call) {
    String pattern = call.optional().map(Argument::text).orElse("");
    call.end();
    List<Grant> grants =
        scopes(call.admin(), pattern).stream()
            .flatMap(
                scope ->
                    call.admin().access().grants(scope).stream()
                        .filter(
                            grant -> scope.tableName().isPresent() || grant.scope().equals(scope)))
            .sorted(
                Comparator.comparing(Grant::holder).thenComparing(grant -> place(grant.scope())))
            .toList();
    call.out().row("User", "Namespace,Table,Family,Qualifier:Permission");
    grants.forEach(
        grant ->
            call.out()
                .row(
                    " " + grant.holder(),
                    "%s: [Permission: actions=%s]"
                        .formatted(
                            place(grant.scope()),
                            grant.actions().stream()
                                .sorted()
                                .map(Action::name)
                                .collect(Collectors.joining(",")))));
    call.out().footer(grants.size());
    return new ScriptValue.Array(
        grants.stream()
            .map(
                grant ->
                    call.hash(
                        Map.of(
                            "user", ScriptValue.of(grant.holder()),
                            "namespace", ScriptValue.of(grant.scope().namespace()),
                            "table", ScriptValue.of(grant.scope().table()),
                            "family", new ScriptValue.Text(grant.scope().family()),
                            "qualifier", new ScriptValue.Text(grant.scope().qualifier()),
                            "actions", ScriptValue.of(Action.letters(grant.actions())))))
            .toList());
  }

  private static List<Scope> scopes(Admin admin, String pattern) {
    if (pattern.isEmpty()) {
      return List.of(Scope.GLOBAL);
    }
    if (pattern.startsWith("@")) {
      return admin.namespaces().stream()
          .map(Namespace::name)
          .filter(NamePattern.compile(pattern.substring(1)))
          .map(Scope::ofNamespace)
          .toList();
    }
    Predicate<String> matches = NamePattern.compile(pattern);
    return admin.tables().stream()
        .map(TableStatus::name)
        .filter(
            table ->
                matches.test(table.toString())
                    || matches.test(table.namespace() + ":" + table.qualifier()))
        .map(Scope::of)
        .toList();
  }

  private static String place(Scope scope) {
    return String.join(
        ",",
        scope.namespace(),
        scope.tableName().map(TableName::toString).orElse(""),
        scope.family().toString(),
        scope.qualifier().toString());
  }
}

package basalt.shell.commands;

import static java.util.Objects.requireNonNull;

import basalt.api.access.PolicyChange;
import basalt.api.access.Quota;
import basalt.api.access.Scope;
import basalt.api.filter.NamePattern;
import basalt.shell.language.Argument;
import basalt.shell.language.ScriptValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Setting and listing the quotas of requests. */
final class QuotaCommands {
  private static final Pattern LIMIT =
      Pattern.compile("(?i)(\\d{1,18})(req|[bkmgtp])/(sec|min|hour|day)");
  private static final Map<String, TimeUnit> PERIODS =
      Map.of(
          "sec",
          TimeUnit.SECONDS,
          "min",
          TimeUnit.MINUTES,
          "hour",
          TimeUnit.HOURS,
          "day",
          TimeUnit.DAYS);

  private QuotaCommands() {}

  static void addTo(Commands commands) {
    commands.addAction("set_quota", call -> call.admin().access().change(change(call)));
    commands.add("list_quotas", QuotaCommands::list);
  }

  private static PolicyChange change(Invocation call) {
    Keywords options =
        call.keywords(Keywords.names("TYPE USER NAMESPACE TABLE LIMIT THROTTLE_TYPE SCOPE POLICY"));
    if (!word(options, "TYPE", "").equals("THROTTLE")
        || !word(options, "SCOPE", "MACHINE").equals("MACHINE")
        || options.get("POLICY").isPresent()) {
      throw call.position()
          .error("Basalt's quotas have TYPE => THROTTLE, and hold on each node by itself.");
    }
    String user = options.get("USER").map(Argument::text).orElse("");
    Scope scope =
        options
            .get("TABLE")
            .map(table -> Scope.of(call.tableName(table)))
            .or(() -> options.get("NAMESPACE").map(name -> Scope.ofNamespace(name.text())))
            .orElse(Scope.GLOBAL);
    Optional<Argument> limit = options.get("LIMIT");
    if (limit.isEmpty()
        || (user.isEmpty() && scope.equals(Scope.GLOBAL))
        || (options.get("TABLE").isPresent() && options.get("NAMESPACE").isPresent())) {
      throw call.position()
          .error(
              "set_quota needs a LIMIT, and a USER, a TABLE or a NAMESPACE. See help 'set_quota'.");
    }
    String direction = word(options, "THROTTLE_TYPE", "");
    if (word(options, "LIMIT", "").equals("NONE")) {
      return new PolicyChange.Unlimit(
          user,
          scope,
          direction.isEmpty() ? Set.of(Quota.Kind.values()) : kinds(options, direction));
    }
    Matcher rate = LIMIT.matcher(limit.get().text());
    if (!rate.matches()) {
      throw limit.get().expected("a limit such as '10req/sec' or '5M/min', or NONE");
    }
    int power = "bkmgtp".indexOf(rate.group(2).toLowerCase(Locale.ROOT));
    Quota.Kind kind =
        kinds(options, direction.isEmpty() ? "REQUEST" : direction).stream()
            .filter(one -> one.countsBytes() == (power >= 0))
            .findFirst()
            .orElseThrow(() -> limit.get().expected("a limit in the unit of " + direction));
    long amount = (long) (Long.parseLong(rate.group(1)) * Math.pow(1024, Math.max(0, power)));
    return new PolicyChange.Limit(
        new Quota(
            user,
            scope,
            kind,
            amount,
            requireNonNull(PERIODS.get(rate.group(3).toLowerCase(Locale.ROOT)))));
  }

  private static Set<Quota.Kind> kinds(Keywords options, String name) {
    Set<Quota.Kind> kinds =
        Stream.of(Quota.Kind.values())
            .filter(kind -> (kind + "_").startsWith(name + "_"))
            .collect(Collectors.toSet());
    if (kinds.isEmpty()) {
      throw options.get("THROTTLE_TYPE").orElseThrow().expected("REQUEST, READ or WRITE");
    }
    return kinds;
  }

  private static String word(Keywords options, String key, String ifAbsent) {
    return options.get(key).map(value -> value.text().toUpperCase(Locale.ROOT)).orElse(ifAbsent);
  }

  private static ScriptValue list(Invocation call) {
    Map<String, Predicate<String>> wanted = new HashMap<>();
    call.keywords(Keywords.names("USER NAMESPACE TABLE"))
        .all()
        .forEach((key, regex) -> wanted.put(key, NamePattern.compile(regex.text())));
    List<ScriptValue> listed = new ArrayList<>();
    call.out().row("OWNER", "QUOTAS");
    for (Quota quota : call.admin().access().quotas()) {
      Map<String, String> owner = ownerOf(quota);
      if (wanted.entrySet().stream()
          .allMatch(
              test ->
                  owner.containsKey(test.getKey())
                      && test.getValue().test(owner.get(test.getKey())))) {
        call.out()
            .row(
                owner.entrySet().stream()
                    .map(part -> part.getKey() + " => " + part.getValue())
                    .collect(Collectors.joining(", ", " ", "")),
                "TYPE => THROTTLE, THROTTLE_TYPE => %s, LIMIT => %s, SCOPE => MACHINE"
                    .formatted(quota.kind(), quota.rate()));
        Map<String, ScriptValue> fields =
            new HashMap<>(
                Map.of(
                    "THROTTLE_TYPE",
                    ScriptValue.of(quota.kind().name()),
                    "LIMIT",
                    ScriptValue.of(quota.rate())));
        owner.forEach((key, name) -> fields.put(key, ScriptValue.of(name)));
        listed.add(call.hash(fields));
      }
    }
    call.out().footer(listed.size());
    return new ScriptValue.Array(listed);
  }

  private static Map<String, String> ownerOf(Quota quota) {
    Map<String, String> owner = new LinkedHashMap<>();
    owner.put("USER", quota.user());
    quota
        .scope()
        .tableName()
        .ifPresentOrElse(
            table -> owner.put("TABLE", table.toString()),
            () -> owner.put("NAMESPACE", quota.scope().namespace()));
    owner.values().removeIf(String::isEmpty);
    return owner;
  }
}

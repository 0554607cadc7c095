package basalt.shell.commands;

import basalt.api.Spelling;
import basalt.shell.language.Argument;
import basalt.shell.language.ScriptValue;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The {@code KEY => value} options of a command. A key that it does not know is an error. */
final class Keywords {
  static final Keywords NONE = new Keywords(List.of(), Set.of());

  /** HBase's, for features that Basalt lacks. */
  private static final Set<String> UNSUPPORTED =
      Set.of("VISIBILITY", "AUTHORIZATIONS", "REGION_REPLICA_ID", "ALL_METRICS", "METRICS");

  private final Map<String, Argument> values = new LinkedHashMap<>();

  Keywords(List<ScriptValue.Entry> entries, Set<String> known) {
    for (ScriptValue.Entry entry : entries) {
      String key = entry.key().toText();
      if (!known.contains(key)) {
        String hint = Spelling.hint(key, known);
        throw entry
            .position()
            .error(
                UNSUPPORTED.contains(key)
                    ? "Basalt does not support " + key + "."
                    : entry.key().brief()
                        + " is not an option here."
                        + (hint.isEmpty()
                            ? " There are: " + String.join(", ", new TreeSet<>(known)) + "."
                            : hint));
      }
      values.put(key, entry.value());
    }
  }

  static Set<String> names(String spaced) {
    return Set.of(spaced.split(" "));
  }

  Optional<Argument> get(String key) {
    return Optional.ofNullable(values.get(key))
        .filter(argument -> !(argument.value() instanceof ScriptValue.Nil));
  }

  boolean flag(String key, boolean ifAbsent) {
    return get(key).map(Argument::flag).orElse(ifAbsent);
  }

  Map<String, Argument> all() {
    return Collections.unmodifiableMap(values);
  }
}

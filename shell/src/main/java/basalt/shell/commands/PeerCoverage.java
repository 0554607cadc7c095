package basalt.shell.commands;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.api.replication.Peer;
import basalt.api.replication.Peer.Coverage;
import basalt.shell.language.Argument;
import basalt.shell.language.ScriptValue;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The commands that say which namespaces, tables and families a peer gets. */
final class PeerCoverage {
  private enum Verb {
    SET,
    APPEND,
    REMOVE
  }

  private PeerCoverage() {}

  static void addTo(Commands commands) {
    PeerCommands.addChange(commands, "set_peer_replicate_all", PeerCoverage::replicatingAll);
    for (Verb verb : Verb.values()) {
      addEdits(commands, verb, true);
      addEdits(commands, verb, false);
    }
  }

  private static void addEdits(Commands commands, Verb verb, boolean excludes) {
    String start = verb.name().toLowerCase(Locale.ROOT) + (excludes ? "_peer_exclude_" : "_peer_");
    PeerCommands.addChange(
        commands,
        start + "namespaces",
        (peer, call) -> {
          Coverage old = coverageOf(peer, excludes, call);
          Set<String> given = call.rest().stream().map(Argument::text).collect(Collectors.toSet());
          return peer.covering(
              new Coverage(excludes, edited(verb, old.namespaces(), given), old.tables()));
        });
    PeerCommands.addChange(
        commands,
        start + "tableCFs",
        (peer, call) -> {
          Coverage old = coverageOf(peer, excludes, call);
          Argument given = call.last("tables, as {'t' => ['f']}");
          return peer.covering(
              new Coverage(excludes, old.namespaces(), editedTables(verb, old.tables(), given)));
        });
  }

  static Set<String> namespaces(Argument list) {
    return list.flatten().stream().map(Argument::text).collect(Collectors.toSet());
  }

  static Map<TableName, Set<Bytes>> tables(Argument hash) {
    Map<TableName, Set<Bytes>> tables = new HashMap<>();
    for (ScriptValue.Entry entry : hash.entries()) {
      tables.put(
          TableName.of(entry.key().toText()),
          entry.value().flatten().stream().map(Argument::bytes).collect(Collectors.toSet()));
    }
    return tables;
  }

  private static Peer replicatingAll(Peer peer, Invocation call) {
    boolean isAllBut = call.last("true or false").flag();
    Coverage old = peer.coverage();
    if (isAllBut != old.isAllBut() && !(old.namespaces().isEmpty() && old.tables().isEmpty())) {
      throw call.position()
          .error(
              "Peer "
                  + peer.id()
                  + " names namespaces or tables, which would get the opposite meaning. Remove them"
                  + " first.");
    }
    return peer.covering(new Coverage(isAllBut, old.namespaces(), old.tables()));
  }

  private static Coverage coverageOf(Peer peer, boolean excludes, Invocation call) {
    if (peer.coverage().isAllBut() != excludes) {
      throw call.position()
          .error(
              "Peer %s %s. First run set_peer_replicate_all '%1$s', %s."
                  .formatted(
                      peer.id(),
                      excludes
                          ? "gets only what it names, so it can exclude nothing"
                          : "gets all tables, so it can only exclude some",
                      excludes));
    }
    return peer.coverage();
  }

  private static <T> Set<T> edited(Verb verb, Set<T> old, Set<T> given) {
    Set<T> result = new HashSet<>(verb == Verb.SET ? Set.of() : old);
    if (verb == Verb.REMOVE) {
      result.removeAll(given);
    } else {
      result.addAll(given);
    }
    return result;
  }

  /** A table with no families stands for all of them. */
  private static Map<TableName, Set<Bytes>> editedTables(
      Verb verb, Map<TableName, Set<Bytes>> old, Argument given) {
    Map<TableName, Set<Bytes>> result = new HashMap<>(verb == Verb.SET ? Map.of() : old);
    tables(given)
        .forEach(
            (table, families) -> {
              if (verb != Verb.REMOVE) {
                result.merge(
                    table,
                    families,
                    (had, more) ->
                        had.isEmpty() || more.isEmpty() ? Set.of() : edited(verb, had, more));
                return;
              }
              Set<Bytes> had = result.remove(table);
              if (had == null || had.isEmpty() != families.isEmpty()) {
                throw given
                    .position()
                    .error(
                        "The peer "
                            + (had == null
                                ? "does not name table " + table
                                : had.isEmpty()
                                    ? "names all of table "
                                        + table
                                        + ", so remove it with no families"
                                    : "names families of table "
                                        + table
                                        + ", so name those to remove")
                            + ".");
              }
              Optional.of(edited(verb, had, families))
                  .filter(left -> !left.isEmpty())
                  .ifPresent(left -> result.put(table, left));
            });
    return result;
  }
}

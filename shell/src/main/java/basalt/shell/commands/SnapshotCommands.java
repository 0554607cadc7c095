package basalt.shell.commands;

import basalt.api.TableName;
import basalt.api.admin.Snapshot;
import basalt.api.filter.NamePattern;
import basalt.shell.language.ScriptValue;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** Taking, listing, using and deleting snapshots. */
final class SnapshotCommands {
  private SnapshotCommands() {}

  static void addTo(Commands commands) {
    commands.addAction("snapshot", SnapshotCommands::take);
    commands.addAction(
        "clone_snapshot",
        call -> call.admin().cloneSnapshot(call.next("a snapshot").text(), call.lastTableName()));
    commands.addAction(
        "restore_snapshot", call -> call.admin().restoreSnapshot(call.last("a snapshot").text()));
    commands.addAction(
        "delete_snapshot", call -> call.admin().deleteSnapshot(call.last("a snapshot").text()));
    commands.add("list_snapshots", call -> list(call, show(call, table -> true, call.pattern())));
    commands.add(
        "list_table_snapshots", call -> list(call, show(call, required(call), call.pattern())));
    commands.addAction(
        "delete_all_snapshot", call -> deleteAll(call, show(call, table -> true, required(call))));
    commands.addAction(
        "delete_table_snapshots",
        call -> deleteAll(call, show(call, required(call), call.pattern())));
  }

  private static void take(Invocation call) {
    TableName table = call.tableName();
    String name = call.next("a name for the snapshot").text();
    Keywords keywords = call.keywords(Set.of("SKIP_FLUSH", "TTL"));
    call.admin()
        .takeSnapshot(
            new Snapshot(
                name,
                table,
                keywords.flag("SKIP_FLUSH", false) ? Snapshot.Kind.SKIPFLUSH : Snapshot.Kind.FLUSH,
                0,
                keywords.get("TTL").map(seconds -> Math.max(0, seconds.number())).orElse(0L),
                ""));
  }

  private static Predicate<String> required(Invocation call) {
    return NamePattern.compile(call.next("a regular expression").text());
  }

  private static List<String> show(
      Invocation call, Predicate<String> tables, Predicate<String> names) {
    call.end();
    List<Snapshot> snapshots =
        call.admin().snapshots().stream()
            .filter(
                snapshot -> tables.test(snapshot.table().toString()) && names.test(snapshot.name()))
            .toList();
    DateTimeFormatter time =
        DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss xx", Locale.ROOT)
            .withZone(ZoneId.systemDefault());
    call.out().row("SNAPSHOT", "TABLE + CREATION TIME");
    snapshots.forEach(
        snapshot ->
            call.out()
                .row(
                    " " + snapshot.name(),
                    snapshot.table()
                        + " ("
                        + time.format(Instant.ofEpochMilli(snapshot.createdMillis()))
                        + ")"));
    return snapshots.stream().map(Snapshot::name).toList();
  }

  private static ScriptValue list(Invocation call, List<String> names) {
    call.out().footer(names.size());
    return ScriptValue.ofTexts(names);
  }

  private static void deleteAll(Invocation call, List<String> names) {
    if (names.isEmpty()) {
      call.out().line("No snapshots matched the regex");
    } else if (call.session().confirm("Delete the above " + names.size() + " snapshots")) {
      names.forEach(call.admin()::deleteSnapshot);
      call.out().line(names.size() + " snapshots successfully deleted.");
    }
  }
}

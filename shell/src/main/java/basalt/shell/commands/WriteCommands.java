package basalt.shell.commands;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.ColumnName;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.WriteBuffer;
import basalt.api.WriteResult;
import basalt.api.filter.FilterList;
import basalt.api.filter.FirstKeyOnlyFilter;
import basalt.api.filter.KeyOnlyFilter;
import basalt.shell.language.Argument;
import basalt.shell.language.ScriptValue;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Puts, deletes, increments and appends. */
final class WriteCommands {
  private static final Set<String> OPTIONS = Keywords.names("TTL ATTRIBUTES");

  private WriteCommands() {}

  static void addTo(Commands commands) {
    commands.addAction("put", WriteCommands::put);
    commands.addAction("delete", WriteCommands::delete);
    commands.addAction("deleteall", WriteCommands::deleteAll);
    commands.add("incr", WriteCommands::increment);
    commands.add("append", WriteCommands::append);
  }

  private static void put(Invocation call) {
    Table table = call.table();
    Mutation.Builder put = Mutation.put(call.next("a row key").bytes());
    ColumnName column = column(call);
    Argument value = call.next("a value");
    write(
        call,
        table,
        put.at(timestamp(call)),
        column,
        value.value() instanceof ScriptValue.Nil ? Bytes.EMPTY : value.bytes());
  }

  private static ScriptValue increment(Invocation call) {
    Table table = call.table();
    Mutation.Builder increment = Mutation.increment(call.next("a row key").bytes());
    long counter =
        write(
                call,
                table,
                increment,
                column(call),
                Bytes.of(call.optional().map(Argument::number).orElse(1L)))
            .cells()
            .get(0)
            .value()
            .toLong();
    call.out().line("COUNTER VALUE = " + counter);
    return ScriptValue.of(counter);
  }

  private static ScriptValue append(Invocation call) {
    Table table = call.table();
    Mutation.Builder append = Mutation.append(call.next("a row key").bytes());
    String value =
        call.out()
            .show(
                write(call, table, append, column(call), call.next("a value").bytes())
                    .cells()
                    .get(0)
                    .value());
    call.out().line("CURRENT VALUE = " + value);
    return ScriptValue.of(value);
  }

  private static WriteResult write(
      Invocation call, Table table, Mutation.Builder mutation, ColumnName column, Bytes value) {
    call.keywords(OPTIONS)
        .get("TTL")
        .ifPresent(millis -> mutation.ttl(Duration.ofMillis(millis.number(0, Long.MAX_VALUE))));
    return table.write(mutation.value(column.family(), column.qualifierOrEmpty(), value));
  }

  private static void delete(Invocation call) {
    Table table = call.table();
    Mutation.Builder delete = Mutation.delete(call.next("a row key").bytes());
    ColumnName column = column(call);
    long timestamp = timestamp(call);
    call.keywords(Set.of("ATTRIBUTES"));
    table.write(
        delete
            .at(timestamp)
            .marker(
                column.qualifier().isEmpty() && timestamp != Cell.LATEST
                    ? CellType.DELETE_FAMILY_VERSION
                    : CellType.DELETE_VERSION,
                column.family(),
                column.qualifierOrEmpty()));
  }

  private static void deleteAll(Invocation call) {
    Table table = call.table();
    Argument rows = call.next("a row key or a ROWPREFIXFILTER");
    Optional<ColumnName> column =
        call.optional().map(Argument::bytes).filter(name -> !name.isEmpty()).map(ColumnName::parse);
    long timestamp = timestamp(call);
    call.keywords(Set.of("ATTRIBUTES"));
    Function<Bytes, Mutation.Builder> deleteOf =
        row -> {
          Mutation.Builder delete = Mutation.delete(row).at(timestamp);
          return column
              .map(
                  only ->
                      delete.marker(
                          only.qualifier().isEmpty()
                              ? CellType.DELETE_FAMILY
                              : CellType.DELETE_COLUMN,
                          only.family(),
                          only.qualifierOrEmpty()))
              .orElse(delete);
        };
    if (!rows.isHash()) {
      table.write(deleteOf.apply(rows.bytes()));
      return;
    }
    Bytes prefix =
        new Keywords(rows.entries(), Set.of("ROWPREFIXFILTER", "CACHE"))
            .get("ROWPREFIXFILTER")
            .orElseThrow(() -> rows.expected("a ROWPREFIXFILTER"))
            .bytes();
    Scan keys =
        Scan.of(KeyRange.prefix(prefix))
            .select(
                Selection.builder()
                    .filter(FilterList.allOf(new FirstKeyOnlyFilter(), new KeyOnlyFilter(false)))
                    .build());
    try (WriteBuffer buffer = table.buffer()) {
      ReadCommands.read(
          call, table, keys, () -> {}, (row, count) -> buffer.add(deleteOf.apply(row.key())));
    }
  }

  private static ColumnName column(Invocation call) {
    return ColumnName.parse(call.next("a column, as 'family:qualifier'").bytes());
  }

  private static long timestamp(Invocation call) {
    return call.optional()
        .map(timestamp -> timestamp.number(0, Long.MAX_VALUE))
        .orElse(Cell.LATEST);
  }
}

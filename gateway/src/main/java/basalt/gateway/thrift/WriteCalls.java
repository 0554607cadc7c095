package basalt.gateway.thrift;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Durability;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.gateway.rows.Column;
import basalt.gateway.rows.Tables;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts, deletes, counters and appends. */
final class WriteCalls {
  private WriteCalls() {}

  /** As in HBase the deletes come first, but here both happen at once. */
  static void mutateRow(ThriftCall call, int timestampField) {
    Struct given = call.arguments();
    List<Mutation> mutations =
        Stream.of(true, false)
            .flatMap(
                deletes ->
                    mutationOf(call, given.bytes(2), given.structs(3), deletes, timestampField)
                        .stream())
            .toList();
    if (!mutations.isEmpty()) {
      call.table().write(new Write(mutations, List.of()));
    }
  }

  /** As in HBase, all puts come before all deletes. */
  static void mutateRows(ThriftCall call, int timestampField) {
    Tables.writeAll(
        call.table(),
        Stream.of(false, true)
            .flatMap(
                deletes ->
                    call.arguments().structs(2).stream()
                        .flatMap(
                            batch ->
                                mutationOf(
                                    call, batch.bytes(1), batch.structs(2), deletes, timestampField)
                                    .stream()))
            .toList());
  }

  static Answer checkAndPut(ThriftCall call) {
    Struct given = call.arguments();
    Bytes row = given.bytes(2);
    Mutation put =
        mutationOf(call, row, List.of(given.struct(6)), false, Struct.NONE)
            .orElseThrow(
                () ->
                    ErrorCode.INVALID_ARGUMENT.exception("checkAndPut takes a put, not a delete."));
    return Answer.of(
        call.table()
            .write(
                Write.of(put)
                    .onlyIf(Column.parse(given.bytes(3)).holds(row, given.bytesOrEmpty(5))))
            .applied());
  }

  /** Gathers either the deletes or the puts of a row. It is logged if any of them is to be. */
  private static Optional<Mutation> mutationOf(
      ThriftCall call, Bytes row, List<Struct> changes, boolean deletes, int timestampField) {
    List<Struct> chosen =
        changes.stream().filter(change -> change.flag(1, false) == deletes).toList();
    if (chosen.isEmpty()) {
      return Optional.empty();
    }
    Mutation.Builder mutation =
        (deletes ? Mutation.delete(row) : Mutation.put(row))
            .at(call.arguments().findNumber(timestampField).orElse(Cell.LATEST))
            .durability(
                chosen.stream().anyMatch(change -> change.flag(4, true))
                    ? Durability.SYNC_WAL
                    : Durability.SKIP_WAL);
    for (Struct change : chosen) {
      Column column = Column.parse(change.bytes(2));
      if (deletes) {
        column.addMarker(mutation);
      } else {
        column.addValue(mutation, change.bytesOrEmpty(3));
      }
    }
    Bytes ttl = call.attributes().get("_ttl");
    return Optional.of(
        (ttl == null || deletes ? mutation : mutation.ttl(Duration.ofMillis(ttl.toLong())))
            .build());
  }

  static void delete(ThriftCall call, int columnField, int timestampField) {
    Struct given = call.arguments();
    Mutation.Builder delete =
        Mutation.delete(given.bytes(2)).at(given.findNumber(timestampField).orElse(Cell.LATEST));
    call.table()
        .write(
            columnField == Struct.NONE
                ? delete
                : Column.parse(given.bytes(columnField)).addMarker(delete));
  }

  /** Takes table, row, column and amount, and returns the new value. */
  static long increment(ThriftCall call, Struct given) {
    return call.database()
        .table(given.bytes(1).toText())
        .write(incrementOf(given))
        .cells()
        .get(0)
        .value()
        .toLong();
  }

  static void incrementRows(ThriftCall call) {
    call.arguments().structs(1).stream()
        .collect(
            Collectors.groupingBy(
                given -> TableName.of(given.bytes(1).toText()),
                LinkedHashMap::new,
                Collectors.mapping(given -> incrementOf(given).build(), Collectors.toList())))
        .forEach((table, increments) -> Tables.writeAll(call.database().table(table), increments));
  }

  private static Mutation.Builder incrementOf(Struct given) {
    Column column = Column.parse(given.bytes(3));
    return Mutation.increment(given.bytes(2))
        .value(column.family(), column.qualifier().orElse(Bytes.EMPTY), Bytes.of(given.number(4)));
  }

  static Answer append(ThriftCall call) {
    Struct given = call.arguments().struct(1);
    List<Bytes> columns = given.allBytes(3);
    List<Bytes> values = given.allBytes(4);
    if (columns.size() != values.size()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "An append has %d columns but %d values.", columns.size(), values.size());
    }
    Mutation.Builder append = Mutation.append(given.bytes(2));
    for (int i = 0; i < columns.size(); i++) {
      Column.parse(columns.get(i)).addValue(append, values.get(i));
    }
    return Answer.structs(
        call.database().table(given.bytes(1).toText()).write(append).cells(), Answer::cell);
  }
}

package basalt.bench;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Basalt by its own client, in a new table of four regions. */
final class BasaltStore implements RowStore {
  private static final TableName NAME = TableName.of("rows");
  private static final Bytes FAMILY = Bytes.of("f");
  private static final List<Bytes> QUALIFIERS =
      IntStream.range(0, NumberedRows.FIELDS).mapToObj(field -> Bytes.of("field" + field)).toList();

  private final Database database;
  private final Table table;

  BasaltStore(Database database) {
    this.database = database;
    if (database.admin().findTable(NAME).isPresent()) {
      database.admin().disableTable(NAME);
      database.admin().deleteTable(NAME);
    }
    database
        .admin()
        .createTable(
            TableSchema.of(NAME.toString(), FamilySchema.of(FAMILY.toText())),
            LongStream.of(1, 2, 3).mapToObj(quarter -> Bytes.of(quarter << 62)).toList());
    table = database.table(NAME);
  }

  @Override
  public void put(long first, int count) {
    List<Write> writes = new ArrayList<>();
    for (long number = first; number < first + count; number++) {
      byte[] key = NumberedRows.key(number);
      Mutation.Builder put = Mutation.put(Bytes.wrap(key));
      for (int field = 0; field < NumberedRows.FIELDS; field++) {
        put.value(FAMILY, QUALIFIERS.get(field), Bytes.wrap(NumberedRows.value(key, field)));
      }
      writes.add(Write.of(put.build()));
    }
    if (count == 1) {
      table.write(writes.get(0));
    } else {
      table.writeAll(writes).forEach(BasaltException::await);
    }
  }

  @Override
  public void get(long number) {
    check(table.get(Bytes.wrap(NumberedRows.key(number))));
  }

  @Override
  public long scan() {
    long count = 0;
    try (RowScanner rows = table.scan(Scan.ALL)) {
      for (Row row : rows) {
        check(row);
        count++;
      }
    }
    return count;
  }

  private static void check(Row row) {
    CheckedValues.checkCount(row.cells().size());
    for (int field = 0; field < NumberedRows.FIELDS; field++) {
      NumberedRows.check(row.key().array(), field, row.cells().get(field).value().array());
    }
  }

  @Override
  public void close() {
    database.close();
  }
}

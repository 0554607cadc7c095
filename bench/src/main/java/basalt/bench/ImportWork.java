package basalt.bench;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.WriteBuffer;
import basalt.api.admin.RegionLocation;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.bench.peer.Checkout;
import basalt.client.Basalt;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One CSV file into a new table of Basalt: by its import command, or by buffered puts. */
final class ImportWork {
  private static final int FIELDS = 10;
  private static final int FIELD_CHARACTERS = 100;
  private static final String TABLE = "imported";

  private interface Loader {
    void load(Path file, Database database, String address) throws Exception;
  }

  private ImportWork() {}

  /** The time includes the start of the command's JVM. */
  static Sample byCommand(Trial trial) throws Exception {
    return measure(
        trial,
        (file, database, address) ->
            Programs.run(
                Checkout.file("basalt").toString(),
                "import",
                "csv",
                file.toString(),
                "--table",
                TABLE,
                "--connect",
                address));
  }

  static Sample byPuts(Trial trial) throws Exception {
    return measure(
        trial,
        (file, database, address) -> {
          try (Stream<String> lines = Files.lines(file);
              WriteBuffer buffer = database.table(TABLE).buffer()) {
            lines
                .skip(1)
                .map(line -> line.split(",", -1))
                .forEach(
                    fields -> {
                      Mutation.Builder put = Mutation.put(Bytes.of(fields[0]));
                      IntStream.range(0, FIELDS)
                          .forEach(i -> put.value("f", "field" + i, Bytes.of(fields[i + 1])));
                      buffer.add(Write.of(put.build()));
                    });
          }
          // The command leaves its rows in store files, so the puts must get that far too.
          database
              .admin()
              .flush(
                  database.admin().regions(TableName.of(TABLE)).stream()
                      .map(RegionLocation::region)
                      .toList());
        });
  }

  private static Sample measure(Trial trial, Loader loader) throws Exception {
    int rows = 5 * trial.options().rows;
    Path file = generate(rows);
    String address = "localhost:" + trial.meter().servers().get(0).ports().rpc();
    try (Database database = Basalt.connect(address)) {
      database.admin().createTable(TableSchema.of(TABLE, FamilySchema.of("f")), List.of());
      AtomicBoolean isDone = new AtomicBoolean();
      Sample sample =
          trial
              .meter()
              .measure(
                  1,
                  () ->
                      () -> {
                        if (isDone.getAndSet(true)) {
                          return 0;
                        }
                        loader.load(file, database, address);
                        return rows;
                      });
      try (RowScanner all = database.table(TABLE).scan(Scan.ALL)) {
        Meter.check(
            all.stream().filter(row -> row.cells().size() == FIELDS).count() == rows,
            "rows are missing after an import");
      }
      database.admin().disableTable(TableName.of(TABLE));
      database.admin().deleteTable(TableName.of(TABLE));
      return sample;
    } finally {
      Files.delete(file);
    }
  }

  private static Path generate(int rows) throws IOException {
    Path file = Running.folder("import.csv");
    SplittableRandom random = new SplittableRandom(1);
    String letters =
        random.ints(1 << 20, 'a', 'z').mapToObj(Character::toString).collect(Collectors.joining());
    try (BufferedWriter out = Files.newBufferedWriter(file)) {
      out.write(
          IntStream.range(0, FIELDS)
              .mapToObj(i -> ",field" + i)
              .collect(Collectors.joining("", "key", "\n")));
      for (int row = 0; row < rows; row++) {
        out.write(
            random
                .ints(FIELDS, 0, letters.length() - FIELD_CHARACTERS)
                .mapToObj(at -> letters.substring(at, at + FIELD_CHARACTERS))
                .collect(Collectors.joining(",", "user" + random.nextLong() + ",", "\n")));
      }
    }
    return file;
  }
}

package basalt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Mutation;
import basalt.api.Table;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.server.extension.Fixtures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Imports into SQL tables go by their definitions, and exports of them have values. */
class SqlImportTest {
  @TempDir Path folder;
  private Commands basalt;

  @BeforeEach
  void chooseFolder() {
    basalt = new Commands(folder.resolve("data"));
  }

  private String load(int status, String format, String content, String... options)
      throws IOException {
    Path file = Files.writeString(folder.resolve("in." + format), content);
    return basalt.run(
        status,
        Stream.concat(Stream.of("import", format, file, "--table", "t"), Stream.of(options))
            .toArray());
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "jsonl"})
  void arraysComeBackFromAnExport(String format) throws IOException {
    String columns =
        " (k INTEGER ARRAY PRIMARY KEY, v VARCHAR ARRAY, d DECIMAL ARRAY, r DOUBLE ARRAY, f FLOAT"
            + " ARRAY, b BOOLEAN ARRAY, c CHAR(2) ARRAY, x BINARY(2) ARRAY, w TIMESTAMP ARRAY);";
    basalt.sql(
        "CREATE TABLE old"
            + columns
            + "CREATE TABLE t"
            + columns
            + "UPSERT INTO old VALUES (ARRAY[1, -234], ARRAY['it''s, \"é\"]', NULL, 'null', ' ',"
            + " NULL], ARRAY[1.234, NULL, -5], ARRAY[1.234, 1E300], ARRAY[0.1], ARRAY[true, false],"
            + " ARRAY['a', NULL], ARRAY[X'00ff'], ARRAY[TO_TIMESTAMP('1500-02-03"
            + " 04:05:06.789')]);UPSERT INTO old (k) VALUES (ARRAY[2])");
    Path file = folder.resolve("out." + format);
    basalt.succeed("export", "old", file);
    load(0, format, Files.readString(file));
    assertThat(basalt.lines("T")).hasSize(10).isEqualTo(basalt.lines("OLD"));
  }

  @Test
  void elementsMayBePartedByNoBreakSpaces() throws IOException {
    basalt.sql("CREATE TABLE t (k INTEGER PRIMARY KEY, a VARCHAR ARRAY)");
    load(0, "csv", "k,a\n1,\"['a',\u00A0null,\u00A0'b']\"\n");
    assertThat(basalt.sql("SELECT a FROM t")).containsExactly("\"['a', null, 'b']\"");
  }

  @Test
  void aBadArrayIsNamed() throws IOException {
    basalt.sql("CREATE TABLE t (k INTEGER PRIMARY KEY, a TINYINT ARRAY)");
    assertThat(load(2, "csv", "k,a\n1,7\n")).contains("Column A", "is not an array like");
    assertThat(load(2, "jsonl", "{\"k\":1,\"a\":[[1]]}")).contains("is not an array like");
    assertThat(load(2, "jsonl", "{\"k\":1,\"a\":[1,\"x\"]}"))
        .contains("'x', which is not a number");
    assertThat(load(2, "jsonl", "{\"k\":1,\"a\":[1,null]}")).contains("has a NULL");
    assertThat(load(2, "csv", "k,a\n1,[300]\n")).contains("Column A", "300");
  }

  @Test
  void filesAsPeopleSaveThemGiveTheRowsOfUpserts() throws IOException {
    basalt.sql(
        "CREATE TABLE t (shop VARCHAR NOT NULL, id INTEGER NOT NULL, unit_price DECIMAL(8,2), sold"
            + " DATE, x.paid BOOLEAN, state CHAR(3) DEFAULT 'new' CONSTRAINT pk PRIMARY KEY (shop,"
            + " id DESC)); CREATE INDEX i ON t (unit_price)");
    Map<String, String> files =
        Map.of(
            "SHOP,ID,UNIT_PRICE,SOLD,PAID\na,1001,1234.5,2024-02-01,true\na,7,,2024-02-25,false\n",
            "csv",
            "Sales\n\n"
                + "paid;Sold;Unit Price;id;shop\n"
                + "YES;01/02/2024;1.234,50 €;1.001;a\n"
                + "no;25/02/2024;;7;a\n",
            "csv",
            "id,shop,sold,unit-price,x.paid\n"
                + "\"1,001\",a,2/1/2024 12:00 AM,\"$1,234.50\",1\n"
                + "7.0,a,2/25/2024,NULL,0\n",
            "csv",
            "{\"id\":1001,\"shop\":\"a\",\"unit_price\":1234.500,\"sold\":\"1 Feb"
                + " 2024\",\"paid\":true}\n"
                + "{\"Shop\":\"a\",\"ID\":\"7\",\"sold\":\"2024-02-25T01:00+01:00\",\"paid\":false}\n",
            "jsonl");
    for (Map.Entry<String, String> file : files.entrySet()) {
      load(0, file.getValue(), file.getKey());
      assertThat(
              basalt.sql(
                  "SELECT * FROM t; SELECT id FROM t WHERE unit_price IS NULL; DELETE FROM t"))
          .as(file.getKey())
          .containsExactly(
              "a,1001,1234.5,2024-02-01 00:00:00.000,true,new",
              "a,7,,2024-02-25 00:00:00.000,false,new",
              "ID",
              "7");
    }
  }

  @Test
  void aValueThatDoesNotFitIsNamedAndNothingIsWritten() throws IOException {
    basalt.sql(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, n TINYINT, s VARCHAR(2), d DATE, m DECIMAL, long"
            + " VARCHAR); CREATE INDEX i ON t (long)");
    Map.of(
            "2,300,,,,",
            "Column N",
            "2,1.5,,,,",
            "Column N",
            "2,,abc,,,",
            "Column S",
            "2,,,2023-02-29,,",
            "Column D",
            "2,,,01/02/2024,,",
            "--date-format",
            "2,,,,\"1,234\",",
            "--decimal-mark",
            ",1,,,,",
            "Column K",
            "2,,,,," + "x".repeat(31_000),
            "[LONG]")
        .forEach(
            (record, hint) -> {
              try {
                assertThat(load(2, "csv", "k,n,s,d,m,long\n1,1,a,2024-01-01,1,a\n" + record))
                    .contains("line 3", hint);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    assertThat(load(2, "csv", "k,nn\n1,1\n")).contains("line 1", "no column 'nn'");
    assertThat(load(2, "csv", "n,s\n1,1\n")).contains("column K", "primary key");
    assertThat(load(2, "jsonl", "{\"k\":1}\n{\"k\":2,\"K\":3}")).contains("line 2", "Two fields");
    assertThat(
            load(
                2,
                "jsonl",
                "{\"row\":\"1001\",\"cells\":[{\"family\":\"0\",\"qualifier\":\"S\",\"timestamp\":1,\"value\":\"7\"}]}"))
        .contains("Column K", "digits as text");
    assertThat(basalt.cells("T")).isEmpty();

    load(
        0,
        "csv",
        "id,d,m,z\n2,01/02/24,\"1,234\",z\n",
        "--key",
        "id",
        "--column",
        "z=-",
        "--date-format",
        "MM/DD/YY",
        "--decimal-mark",
        ",");
    assertThat(basalt.sql("SELECT k, d, m FROM t"))
        .containsExactly("2,2024-01-02 00:00:00.000,1.234");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 5000})
  void laterRecordsWinAndEmptyFieldsAreNull(int padding) throws IOException {
    basalt.sql(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, a VARCHAR, b DOUBLE, kept INTEGER) SALT_BUCKETS ="
            + " 2; CREATE INDEX i ON t (b); UPSERT INTO t VALUES (1, 'old', 1, 9)");
    StringBuilder content = new StringBuilder("k,a,b\n1,,\n2,x,1.125\n2,,2\n3,,\n3,y,3\n");
    IntStream.range(0, padding)
        .forEach(i -> content.append(10 + i).append(",").append("p".repeat(1000)).append(",5\n"));

    load(0, "csv", content.toString());

    assertThat(
            basalt.sql(
                "SELECT * FROM t WHERE k < 10 ORDER BY k; SELECT COUNT(*) n FROM t WHERE b = 5 OR b"
                    + " IS NULL"))
        .containsExactly("1,,,9", "2,,2.0,", "3,y,3.0,", "N", "" + (padding + 1));
  }

  @Test
  void viewsAndMappedTablesTakeImportsToo() throws IOException {
    basalt.sql(
        "CREATE TABLE s.base (kind CHAR(1) NOT NULL, k INTEGER NOT NULL CONSTRAINT pk PRIMARY KEY"
            + " (kind, k)); CREATE VIEW t (n INTEGER) AS SELECT * FROM s.base WHERE kind = 'v'");
    load(0, "csv", "k,n\n1,2\n");
    assertThat(load(2, "csv", "kind,k\nw,1\n")).contains("line 2", "cannot be 'w'");
    assertThat(basalt.sql("SELECT * FROM t")).containsExactly("v,1,2");

    basalt.with(
        database ->
            database.admin().createTable(TableSchema.of("t", FamilySchema.of("f")), List.of()));
    basalt.sql("CREATE VIEW \"t\" (pk VARCHAR PRIMARY KEY, \"f\".\"n\" UNSIGNED_LONG)");
    load(0, "csv", "id,N,note\nr,7890,hello\n");
    assertThat(basalt.sql("SELECT * FROM \"t\"")).containsExactly("r,7890");
    assertThat(basalt.lines("t")).hasSize(2).contains("r f:note=hello");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "jsonl"})
  void anExportHasValuesAndImportsToTheSameCells(String format) throws IOException {
    String columns =
        " (k BIGINT NOT NULL, s VARCHAR, a.v VARCHAR DEFAULT 'd', b.v CHAR(4), m DECIMAL, f FLOAT,"
            + " g DOUBLE, at_ TIMESTAMP, raw VARBINARY, ok BOOLEAN CONSTRAINT pk PRIMARY KEY (k"
            + " DESC, s));";
    List<String> texts =
        List.of("NULL", "'=1+1'", "'" + "''=x'", "'a,\"b\"\nc'", "' é\u0001'", "'NULL'", "'-5'");
    StringBuilder script =
        new StringBuilder("CREATE TABLE src" + columns + "CREATE TABLE t" + columns);
    Random random = new Random(1);
    for (int i = 0; i < 60; i++) {
      script.append(
          "UPSERT INTO src VALUES (%d, %s, %s, %s, %s, %s, %s, '%s', %s, %s);"
              .formatted(
                  i == 0 ? 1001 : random.nextLong(),
                  texts.get(random.nextInt(texts.size())),
                  texts.get(random.nextInt(texts.size())),
                  random.nextBoolean() ? "'@a'" : "NULL",
                  BigDecimal.valueOf(random.nextInt(19_000) - 9000, 3),
                  random.nextFloat(),
                  Math.scalb(random.nextGaussian(), random.nextInt(200) - 100),
                  Instant.ofEpochSecond(random.nextInt(), random.nextInt(1_000_000_000)),
                  random.nextBoolean() ? "X'00FF'" : "NULL",
                  random.nextBoolean()));
    }
    basalt.sql(script.toString());
    Path file = folder.resolve("out." + format);

    basalt.succeed("export", "src", file);
    basalt.succeed("import", format, file, "--table", "T");

    assertThat(Files.readString(file)).containsAnyOf("\n\"1001\",", "{\"K\":1001,");
    assertThat(withoutTimes("T")).isEqualTo(withoutTimes("SRC"));
    assertThat(
            basalt.succeed(
                "export", "SRC", file, "--overwrite", "--start", "1001", "--stop", "1000"))
        .contains("rows exported: 1\n");
  }

  private List<List<Bytes>> withoutTimes(String table) {
    return basalt.cells(table).stream()
        .map(cell -> List.of(cell.row(), cell.family(), cell.qualifier(), cell.value()))
        .toList();
  }

  @Test
  void jsonLinesKeepWhatTheValuesOfARowDoNotShow() {
    basalt.sql(
        "CREATE TABLE src (k VARCHAR PRIMARY KEY, s VARCHAR DEFAULT 'd'); CREATE TABLE t (k VARCHAR"
            + " PRIMARY KEY, s VARCHAR DEFAULT 'd')");
    basalt.with(
        database -> {
          Table table = database.table("SRC");
          table.write(
              Mutation.put(Bytes.of("brief"))
                  .ttl(Duration.ofHours(1))
                  .value("0", "S", Bytes.of("x")));
          table.write(Mutation.put(Bytes.of("foreign")).value("0", "other", Bytes.of("x")));
          table.write(Mutation.put(Bytes.of("garbled")).value("0", "S", Bytes.of(-1L)));
        });
    Path file = folder.resolve("out.jsonl");
    for (String option : List.of("--start=", "--cells")) {
      basalt.succeed("export", "SRC", file, "--overwrite", option);
      basalt.succeed("import", "jsonl", file, "--table", "T");
      assertThat(basalt.cells("T")).isEqualTo(basalt.cells("SRC"));
    }
  }

  @Test
  void aDatabasesTableIsReadByItsOwnKeyAndTypes() throws SQLException {
    String url = "jdbc:h2:mem:shops";
    try (java.sql.Connection h2 = DriverManager.getConnection(url);
        java.sql.Statement statement = h2.createStatement()) {
      statement.execute(
          """
          CREATE TABLE orders (id INT PRIMARY KEY, shop VARCHAR(9), price DECIMAL(9, 3), sold TIMESTAMP, raw VARBINARY(2));
          INSERT INTO orders VALUES (1001, 'a', 1.234, '2024-02-01 03:04:05', X'00FF'), (2, 'a', NULL, NULL, NULL);
          CREATE SCHEMA z; CREATE TABLE z.orders (shop VARCHAR(9) PRIMARY KEY, id INT);
          INSERT INTO z.orders VALUES ('b', 5);
          CREATE TABLE z.notes (n INT PRIMARY KEY, shop VARCHAR(9) REFERENCES z.orders, body VARCHAR(9));
          INSERT INTO z.notes VALUES (1, 'b', 'hi');
          """);
      assertThat(basalt.succeed("import", "jdbc", url, "--from", "ORDERS", "--table", "plain"))
          .contains("rows written: 2");
      assertThat(basalt.lines("plain")).contains("2 d:SHOP=a");
      basalt.succeed(
          "import", "jdbc", url, "--from", "z.orders", "--child", "notes", "--table", "other");
      assertThat(basalt.lines("other")).containsExactly("b d:ID=5", "b notes:1:BODY=hi");

      basalt.sql(
          "CREATE TABLE orders (id INTEGER PRIMARY KEY, shop VARCHAR, price DECIMAL, sold DATE, raw"
              + " VARBINARY)");
      basalt.succeed("import", "jdbc", url, "--table", "orders");
      assertThat(basalt.sql("SELECT * FROM orders"))
          .containsExactly("2,a,,,", "1001,a,1.234,2024-02-01 03:04:05.000,00ff");
    }
  }

  @Test
  void observersSeeALargeImportToo() throws IOException {
    Fixtures.pack(folder.resolve("data/coprocessors/test.jar"));
    basalt.with(
        database ->
            database
                .admin()
                .createTable(
                    TableSchema.of("t", FamilySchema.of("f"))
                        .with(
                            "coprocessor$1",
                            "test.jar|" + Fixtures.Suffixer.class.getName() + "||suffix=!"),
                    List.of()));

    load(0, "csv", "k,a\n1," + "x".repeat(3 << 20) + "\n2," + "x".repeat(3 << 20));

    assertThat(basalt.cells("t")).hasSize(2).allMatch(cell -> cell.value().toText().endsWith("!"));
  }

  @Test
  void aTableCanBeNamedWithQuotesAsInSql() throws IOException {
    basalt.sql(
        "CREATE SCHEMA s; CREATE TABLE s.\"t\" (k INTEGER PRIMARY KEY);"
            + " CREATE TABLE s.t (k INTEGER PRIMARY KEY)");
    Path file = Files.writeString(folder.resolve("in.csv"), "k\n7\n");
    basalt.succeed("import", "csv", file, "--table", "s.\"t\"");
    assertThat(basalt.sql("SELECT k FROM s.\"t\" UNION ALL SELECT -k FROM s.t"))
        .containsExactly("7");
  }

  @Test
  void expiringRowsDoNotBecomePermanentInATableThatSqlLacks() throws IOException {
    basalt.sql(
        "CREATE TABLE brief (k INTEGER PRIMARY KEY, n INTEGER) TTL = 1000; UPSERT INTO brief VALUES"
            + " (1, 2)");
    Path file = folder.resolve("out.jsonl");
    basalt.succeed("export", "brief", file);
    assertThat(load(2, "jsonl", Files.readString(file))).contains("Create the table in SQL first");
    load(0, "jsonl", Files.readString(file), "--column", "$cells=-");
    assertThat(basalt.lines("t")).containsExactly("1 d:N=2");
  }
}

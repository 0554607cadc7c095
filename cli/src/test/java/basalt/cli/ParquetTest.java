package basalt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Mutation;
import basalt.api.TableName;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet files go both ways between Basalt and DuckDB. */
class ParquetTest {
  /** Has NULLs, repeated values for dictionaries, and days on both sides of 1582 and 1970. */
  private static final String MANY_TYPES =
      """
      SELECT i AS id, i % 3 = 0 AS flag, (i % 256 - 128)::TINYINT AS tiny, (-i)::SMALLINT AS small,
        nullif(i % 7, 0)::INTEGER AS whole, (i / 7)::FLOAT AS single, i / 3 AS twice,
        (i / 8 - 99)::DECIMAL(8,2) AS cents, (i / -7)::DECIMAL(18,6) AS micros,
        ((i - 50) || '123456789012345678901.0123456789')::DECIMAL(38,10) AS wide,
        'é' || i % 5 AS word, md5(i::VARCHAR) AS digest, unhex('00ff' || md5(i::VARCHAR)) AS bytes,
        DATE '1400-01-01' + (i * 97)::INTEGER AS born, TIME '00:00:00' + to_milliseconds(i * 9973) AS lunch,
        TIMESTAMP '1969-12-01' + to_microseconds(i * 1000000007) AS seen,
        make_timestamp_ns((i - 9) * 1000000007) AS exact, '{"n":1}'::JSON AS doc,
        IF(i % 4 = 0, NULL, [i, -i]) AS longs, ['a', NULL, 'it''s "' || i] AS words,
        [1.50, NULL]::DECIMAL(5,2)[] AS prices, [DATE '2024-02-29'] AS days
      FROM range(3000) t(i)\
      """;

  @TempDir Path folder;
  private Commands basalt;
  private Connection duckDb;
  private Path in;
  private Path out;

  @BeforeEach
  void open() throws SQLException {
    basalt = new Commands(folder.resolve("data"));
    duckDb = DriverManager.getConnection("jdbc:duckdb:");
    in = folder.resolve("in.parquet");
    out = folder.resolve("out.parquet");
  }

  @AfterEach
  void close() throws SQLException {
    duckDb.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "COMPRESSION snappy, ROW_GROUP_SIZE 2048",
        "COMPRESSION zstd, PARQUET_VERSION V2",
        "COMPRESSION gzip",
        "COMPRESSION lz4_raw",
        "COMPRESSION uncompressed"
      })
  void whatDuckDbWroteComesBackWithItsTypes(String options) throws SQLException {
    write(MANY_TYPES, options);
    assertThat(load(0)).contains("CENTS DECIMAL(8,2)", "LONGS BIGINT ARRAY", "written: 3,000");
    assertThat(basalt.sql("SELECT cents, born, seen, words[3] FROM t WHERE id = 1"))
        .containsExactly(
            "-98.88,1400-04-08 00:00:00.000,1969-12-01 00:16:40.000007,\"it's \"\"1\"");
    basalt.succeed("export", "t", out);
    assertThat(typesOf(out)).isEqualTo(typesOf(in));
    assertThat(duck("FROM '%s'", out)).hasSize(3000).isEqualTo(duck("FROM '%s'", in));
    // DuckDB skips row groups by their bounds.
    for (String condition : List.of("cents < -98", "wide < 0", "word = 'é4'", "whole IS NULL")) {
      assertThat(duck("SELECT count(*) FROM '%s' WHERE %s", out, condition))
          .isEqualTo(duck("SELECT count(*) FROM '%s' WHERE %s", in, condition));
    }
  }

  @Test
  void everyTypeOfSqlsComesBackFromAnExport() throws SQLException {
    String columns =
        """
         (b BINARY(2) NOT NULL, k VARCHAR, ut UNSIGNED_TINYINT, us UNSIGNED_SMALLINT, ui UNSIGNED_INT,
          ul UNSIGNED_LONG, uf UNSIGNED_FLOAT, ud UNSIGNED_DOUBLE, c CHAR(3), n DECIMAL, d DATE, w TIME,
          s UNSIGNED_TIMESTAMP, f.x BINARY(1) ARRAY, g.x BOOLEAN ARRAY CONSTRAINT pk PRIMARY KEY (b, k DESC));
        """;
    basalt.sql(
        "CREATE TABLE old"
            + columns
            + "CREATE TABLE t"
            + columns
            + """
            UPSERT INTO old (b, k, n, d) VALUES (X'0001', 'a', 5, DATE '2024-02-28');
            UPSERT INTO old VALUES (X'0001', NULL, 1, 2, 3, 4, 0.1, 0.2, 'ab', -0.001,
              TO_DATE('2024-02-29 13:45:30.250'), TO_TIME('2024-02-29 01:02:03'),
              TO_TIMESTAMP('2024-02-29 01:02:03.123456789'), ARRAY[X'00', X'ff'], ARRAY[true]);
            """);
    assertThat(basalt.succeed("export", "old", in)).contains("wider type", "rows exported: 2");
    assertThat(duck("SELECT c, n, d, w, s, \"G.X\" FROM '%s' ORDER BY n", in))
        .containsExactly(
            "ab|-0.001|2024-02-29 13:45:30.25|2024-02-29 01:02:03|2024-02-29"
                + " 01:02:03.123456789|[true]",
            "null|5.000|2024-02-28 00:00:00|null|null|null");
    load(0);
    assertThat(basalt.sql("SELECT * FROM t")).hasSize(2).isEqualTo(basalt.sql("SELECT * FROM old"));
    assertThat(basalt.succeed("import", "parquet", in, "--table", "shop.copy"))
        .contains("SHOP.COPY", "PRIMARY KEY (B, K)", "rows written: 2");
  }

  @Test
  void fieldsFindTheirColumnsAndTakeTheirTypes() throws SQLException {
    basalt.sql(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, unit_price DECIMAL(4,1), sold DATE, code VARCHAR,"
            + " paid BOOLEAN, ticket BINARY(16), days DATE ARRAY, kept INTEGER DEFAULT 7)");
    write(
        """
        SELECT 9.25::DOUBLE AS "Unit price", sold, 1.50 AS Code, 1 AS paid, INTERVAL 1 DAY AS wait,
          '00000000-0000-0000-0000-0000000000ff'::UUID AS ticket, ['2024-01-02'] AS days, Id::UBIGINT AS Id
        FROM (VALUES (1, '01/02/2024'), (2, '25/02/2024')) t(Id, sold)\
        """);
    assertThat(load(2)).contains("intervals of 'wait'", "--column 'wait=-'");
    load(0, "--column", "wait=-");
    assertThat(basalt.sql("SELECT * FROM t WHERE id = 1"))
        .containsExactly(
            "1,9.3,2024-02-01 00:00:00.000,1.50,true,000000000000000000000000000000ff,"
                + "['2024-01-02 00:00:00.000'],7");
  }

  @Test
  void whatSqlHasNoTypeForIsWidenedOrBecomesJson() throws SQLException {
    write(
        """
        SELECT 255::UTINYINT AS id, 4294967295::UINTEGER AS u, 18446744073709551615::UBIGINT AS huge,
          TIMESTAMPTZ '2024-01-01 01:00:00+01' AS zoned, {'a': [{'b': 1}], 'c': NULL} AS nested,
          MAP {1: 'x'} AS pairs, [[1, NULL], []] AS grid, []::INTEGER[] AS nothing\
        """);
    load(0);
    assertThat(basalt.sql("SELECT id, u, huge, zoned, nothing FROM t"))
        .containsExactly("255,4294967295,18446744073709551615,2024-01-01 00:00:00.000,");
    assertThat(basalt.sql("SELECT nested || pairs || grid FROM t").get(0).replace("\"", ""))
        .isEqualTo("{a:[{b:1}],c:null}{1:x}[[1,null],[]]");
  }

  @Test
  void aFolderBringsTheFieldsOfItsPartitions() throws SQLException, IOException {
    write("FROM (VALUES (1, 'a/b+c'), (2, NULL), (3, 'd')) t(id, shop)", "PARTITION_BY shop");
    Files.createFile(in.resolve("_SUCCESS"));
    load(0);
    assertThat(basalt.sql("SELECT * FROM t")).containsExactly("1,a/b+c", "2,", "3,d");
    Files.createDirectory(in.resolve("_delta_log"));
    assertThat(load(2)).contains("Delta Lake");
  }

  @Test
  void aValueThatDoesNotFitIsNamedByRowAndColumn() throws SQLException {
    basalt.sql("CREATE TABLE t (id INTEGER PRIMARY KEY, n TINYINT, a INTEGER ARRAY)");
    write("FROM (VALUES (1, 1, [1]), (2, 300, [1]), (3, 1.5, [1]), (4, 1, [NULL])) t(id, n, a)");
    assertThat(load(2)).contains("in.parquet, row 2: Column N", "does not fit");
    assertThat(basalt.lines("T")).isEmpty();
    assertThat(load(0, "--skip-bad"))
        .contains("row 3: Column N", "not a whole number", "row 4: Column A", "has a NULL");
    assertThat(basalt.sql("SELECT id FROM t")).containsExactly("1");
  }

  @Test
  void aGuessedKeyMayNotMergeRows() throws SQLException {
    write("FROM (VALUES (1, 1), (1, 2)) t(sale, line)");
    assertThat(load(2)).contains("'sale', cannot be the primary key", "--key");
    assertThat(load(0, "--key", "sale,line")).contains("rows written: 2");
  }

  @Test
  void plainTablesHaveBytesAndText() throws SQLException {
    basalt.with(
        database -> {
          database.admin().createTable(TableSchema.of("t", FamilySchema.of("f")), List.of());
          database.table("t").write(Mutation.put(Bytes.of("r")).value("f", "empty", Bytes.EMPTY));
        });
    write("SELECT 7 AS id, 1.50 AS price, DATE '2024-02-29' AS sold, NULL AS nothing");
    load(0);
    assertThat(basalt.lines("t"))
        .containsExactly("7 f:price=1.50", "7 f:sold=2024-02-29", "r f:empty=");
    basalt.succeed("export", "t", out);
    assertThat(duck("FROM '%s'", out)).containsExactly("7|null|1.50|2024-02-29", "r||null|null");
    basalt.succeed("import", "parquet", out, "--table", "copy");
    assertThat(basalt.lines("copy")).isEqualTo(basalt.lines("t"));
  }

  @Test
  void anEmptyTableKeepsItsColumns() throws SQLException {
    basalt.sql("CREATE TABLE old (id BIGINT PRIMARY KEY, sold DATE)");
    basalt.succeed("export", "old", in);
    assertThat(typesOf(in)).containsExactly("BIGINT", "DATE");
    assertThat(load(0)).contains("SOLD DATE", "rows written: 0");
  }

  @Test
  void aBadFileIsNamedAndLeavesNothing() throws SQLException, IOException {
    assertThat(load(2)).contains("no such file");
    write("SELECT 1 AS id", "COMPRESSION brotli");
    assertThat(load(2)).contains("Column id is compressed with BROTLI");
    basalt.sql("CREATE TABLE old (id INTEGER PRIMARY KEY); UPSERT INTO old VALUES (1), (2), (3)");
    basalt.succeed("export", "old", out);
    byte[] sound = Files.readAllBytes(out);
    assertThat(refusalOf("id\n1\n".getBytes())).contains("not a Parquet file");
    assertThat(refusalOf(new byte[0])).contains("not a Parquet file");
    assertThat(refusalOf(Arrays.copyOf(sound, sound.length - 1))).contains("cut short");
    assertThat(refusalOf(flipped(sound, 35))).contains("damaged", "column ID", "checksum");
    assertThat(refusalOf(flipped(sound, sound.length - 5))).contains("damaged", "footer");
    basalt.with(database -> assertThat(database.admin().findTable(TableName.of("T"))).isEmpty());
  }

  @Test
  void aDamagedCountOfDeltasIsRefusedBeforeItTakesMemory() throws SQLException, IOException {
    write("SELECT i AS id FROM range(100) t(i)", "COMPRESSION uncompressed, PARQUET_VERSION V2");
    String sound = HexFormat.ofDelimiter(" ").formatHex(Files.readAllBytes(in));
    // Blocks of 2,048 in 8 parts, 100 numbers, the first of them, and their first block.
    String damaged = sound.replaceFirst("80 10 08 64( ..){4}", "80 10 08 80 80 80 80 07");
    assertThat(refusalOf(HexFormat.ofDelimiter(" ").parseHex(damaged)))
        .contains("damaged", "column id", "claims 1,879,048,192 deltas");
    basalt.with(database -> assertThat(database.admin().findTable(TableName.of("T"))).isEmpty());
  }

  private static byte[] flipped(byte[] bytes, int position) {
    byte[] changed = bytes.clone();
    changed[position] ^= 0x40;
    return changed;
  }

  private String refusalOf(byte[] content) throws IOException {
    Files.write(in, content);
    String refusal = load(2);
    assertThat(refusal).contains(in.toString(), "Nothing was imported.");
    return refusal;
  }

  private String load(int status, String... options) {
    return basalt.run(
        status,
        Stream.concat(Stream.of("import", "parquet", in, "--table", "t"), Stream.of(options))
            .toArray());
  }

  private void write(String select) throws SQLException {
    write(select, "COMPRESSION snappy");
  }

  private void write(String select, String options) throws SQLException {
    try (Statement statement = duckDb.createStatement()) {
      statement.execute("COPY (%s) TO '%s' (FORMAT parquet, %s)".formatted(select, in, options));
    }
  }

  private List<String> typesOf(Path file) throws SQLException {
    return duck("SELECT column_type FROM (DESCRIBE FROM '%s')", file);
  }

  /** Returns the rows as DuckDB itself spells them. */
  private List<String> duck(String select, Object... arguments) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (Statement statement = duckDb.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT COLUMNS(*)::VARCHAR FROM (" + select.formatted(arguments) + ")")) {
      while (rows.next()) {
        StringJoiner line = new StringJoiner("|");
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          line.add(rows.getString(i));
        }
        lines.add(line.toString());
      }
    }
    return lines;
  }
}

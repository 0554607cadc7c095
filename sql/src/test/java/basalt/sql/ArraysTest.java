package basalt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.sql.value.ArrayValues;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.SqlType;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ArraysTest extends OnDatabase {
  @Test
  void randomArraysComeBackAsTheyWereStored() {
    Random random = new Random(Long.getLong("seed", 25));
    SqlType type = SqlType.VARCHAR.array();
    sql.run("CREATE TABLE t (k INTEGER PRIMARY KEY, a VARCHAR[])");
    for (int round = 0; round < 100; round++) {
      List<Value> elements = new ArrayList<>();
      for (int run = random.nextInt(5); run >= 0; run--) {
        elements.addAll(
            Collections.nCopies(
                List.of(0, 0, 1, 254, 255, 256, 600).get(random.nextInt(7)), Value.NULL));
        if (run > 0 || elements.isEmpty() || random.nextBoolean()) {
          elements.add(
              Value.of("é".repeat(1 + random.nextInt(random.nextInt(9) == 0 ? 40_000 : 3))));
        }
      }
      Parameter array = new Parameter(type.base(), ArrayValues.of(elements, type, new Value()));
      sql.session.execute(
          new Command("UPSERT INTO t VALUES (1, ?)", List.of(array)), Outcome.Expected.COUNT);
      assertThat(
              sql.rows(
                      Command.of("SELECT a FROM t"),
                      (value, any) -> ArrayValues.elements(value.copy(), type))
                  .get(0)
                  .get(0))
          .isEqualTo(elements);
    }
  }

  @Test
  void damagedBytesAreReadOrRefused() {
    Random random = new Random(Long.getLong("seed", 25));
    SqlType type = SqlType.DECIMAL.array();
    byte[] sound =
        ArrayValues.of(List.of(Value.of(1), Value.NULL, Value.of(-12_345)), type, new Value())
            .toBytes();
    int refused = 0;
    for (int round = 0; round < 20_000; round++) {
      byte[] bytes =
          Arrays.copyOfRange(
              sound, random.nextInt(9) == 0 ? random.nextInt(sound.length) : 0, sound.length);
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      try {
        Value array = StoredValues.decode(bytes, 0, bytes.length, type, new Value());
        refused += array == null || ArrayValues.elements(array, type).isEmpty() ? 1 : 0;
      } catch (SqlFailure e) {
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(5000);
  }

  @Test
  void theStoredFormIsPhoenixs() {
    Value array =
        ArrayValues.of(
            List.of(Value.of("a"), Value.NULL, Value.of("bc")),
            SqlType.VARCHAR.array(),
            new Value());
    assertThat(HexFormat.of().formatHex(array.toBytes()))
        .isEqualTo("610000ff6263000000" + "800180038005" + "00000009" + "00000003" + "01");
  }

  @Test
  void regionsComputeWithArrays() {
    sql.run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, n INTEGER ARRAY, s VARCHAR[])",
        "UPSERT INTO t VALUES (1, ARRAY[1, 2, 3], ARRAY['a', NULL])",
        "UPSERT INTO t VALUES (2, ARRAY[5], STRING_TO_ARRAY('x,y', ','))");
    assertThat(
            sql.rows(
                "SELECT n[2], n[9], ARRAY_LENGTH(s), n || 4, 'z' || s FROM t WHERE 2 = ANY(n)"))
        .containsExactly("2|NULL|2|[1, 2, 3, 4]|['z', 'a', null]");
    assertThat(sql.rows("SELECT k FROM t WHERE 4 < ALL(n) AND s = ARRAY['x', 'y']"))
        .containsExactly("2");
    assertThat(sql.text("EXPLAIN SELECT k FROM t WHERE k = ANY(ARRAY[1, 7])"))
        .contains("POINT LOOKUP ON 2 KEYS");
    assertThat(sql.refusal(SqlError.TYPE_MISMATCH, "UPSERT INTO t VALUES (3, ARRAY[1.5])"))
        .contains("not a whole number");
    sql.refusal(SqlError.LIMIT, "SELECT ARRAY_FILL(1, 100000000)");
  }
}

package basalt.sql.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import basalt.sql.expr.Accumulator;
import basalt.sql.expr.Arithmetic;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Environment;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import basalt.sql.expr.Typing;
import basalt.sql.value.Packer;
import basalt.sql.value.SortKeys;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.SqlType;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Batches against one row at a time, with values at the edges of what a long holds. */
class VectorsTest {
  private static final List<String> NUMBERS =
      List.of(
          "0",
          "1",
          "-1",
          "7",
          "1.5",
          "-0.25",
          "1.50",
          "0.000000000000000001",
          "3037000500",
          "2305843009213693952",
          "4611686018427387904",
          "9223372036854775807",
          "-9223372036854775808",
          "92233720368547758.07",
          "1e30",
          "1e-30");

  private static final Expr A = new Expr.Column(0, SqlType.DECIMAL, "A");
  private static final Expr B = new Expr.Column(1, SqlType.DECIMAL, "B");

  private final Random random = new Random(1);

  private Value number(int choices) {
    return random.nextInt(8) == 0
        ? Value.NULL
        : new Value().setDecimal(new BigDecimal(NUMBERS.get(random.nextInt(choices))));
  }

  private Value text(int choices) {
    return Value.of("ab\0".repeat(random.nextInt(choices)));
  }

  private List<Value> some(int size, boolean isText) {
    int choices = random.nextInt(1, NUMBERS.size() + 1);
    return Stream.generate(() -> isText ? text(choices) : number(choices)).limit(size).toList();
  }

  private Vector vectorOf(List<Value> values) {
    VectorBuilder builder = new VectorBuilder();
    values.forEach(builder::add);
    return random.nextBoolean() ? builder.build() : Vectors.shrink(builder.build()).expanded();
  }

  private static List<String> shown(Stream<Value> values) {
    return values.map(value -> HexFormat.of().formatHex(SortKeys.of(value))).toList();
  }

  private static List<String> shown(Vector vector) {
    return shown(IntStream.range(0, vector.size()).mapToObj(row -> vector.get(row, new Value())));
  }

  @Test
  void keepTheirValuesWhenJoinedPickedAndPacked() {
    for (int round = 0; round < 2000; round++) {
      boolean isText = random.nextBoolean();
      List<List<Value>> parts =
          Stream.generate(() -> some(random.nextInt(1, 12), isText)).limit(3).toList();
      List<Value> all = parts.stream().flatMap(List::stream).toList();
      int[] rows = random.ints(random.nextInt(1, 40), 0, all.size()).toArray();
      Packer packed = new Packer();
      Batch.of(all.size(), Vectors.concat(parts.stream().map(this::vectorOf).toList()))
          .pick(rows)
          .compact()
          .pack(packed);
      assertThat(shown(Batch.unpack(new Unpacker(packed.toArray()), 99).column(0)))
          .isEqualTo(shown(Arrays.stream(rows).mapToObj(all::get)));

      byte[] mangled = packed.toArray();
      mangled[random.nextInt(mangled.length)] = (byte) random.nextInt();
      Throwable thrown = catchThrowable(() -> Batch.unpack(new Unpacker(mangled), 99).compact());
      assertThat(thrown == null || thrown instanceof SqlFailure)
          .as(String.valueOf(thrown))
          .isTrue();
    }
  }

  @Test
  void computeAndCompareAsRowsDo() {
    for (int round = 0; round < 3000; round++) {
      Batch batch = Batch.of(6, vectorOf(some(6, false)), vectorOf(some(6, false)));
      Expr other =
          random.nextBoolean() ? B : new Expr.Constant(number(NUMBERS.size()), SqlType.DECIMAL);
      Expr value =
          random.nextInt(4) == 0
              ? Typing.compute(Arithmetic.DIVIDE, A, Expr.of(random.nextInt(1, 9)))
              : Typing.compute(Arithmetic.values()[random.nextInt(3)], A, other);
      Expr condition =
          Comparing.values()[random.nextInt(6)].of(random.nextBoolean() ? A : value, other);
      Expr choice = Logic.CASE.call(SqlType.DECIMAL, condition, value, B);
      BatchRow row = new BatchRow().in(batch);
      assertThat(shown(new Projection(List.of(choice), Environment.NONE).apply(batch).column(0)))
          .as("%s", choice)
          .isEqualTo(
              shown(
                  IntStream.range(0, 6)
                      .mapToObj(i -> choice.compile(Environment.NONE).evaluate(row.at(i)).copy())));
    }
  }

  @Test
  void groupAndFilterByEqualValuesWhateverTheirForm() {
    for (int round = 0; round < 500; round++) {
      boolean isText = random.nextBoolean();
      Accumulator accumulator =
          List.of(Accumulator.COUNT, Accumulator.SUM, Accumulator.MIN, Accumulator.MAX)
              .get(round % 4);
      KeyTable table = new KeyTable(1);
      Totals totals = new Totals(accumulator);
      Map<String, Value> expected = new LinkedHashMap<>();
      for (int part = 0; part < 4; part++) {
        List<Value> keys = some(10, isText);
        List<Value> values = some(10, false);
        totals.add(table.add(Batch.of(10, vectorOf(keys))), vectorOf(values), table.size());
        for (int i = 0; i < 10; i++) {
          accumulator.add(
              expected.computeIfAbsent(
                  shown(keys.stream()).get(i), any -> accumulator.reset(new Value())),
              values.get(i));
        }
        assertThat(KeyFilter.of(vectorOf(keys)).select(vectorOf(keys)))
            .containsExactly(IntStream.range(0, 10).filter(i -> !keys.get(i).isNull()).toArray());
      }
      assertThat(shown(totals.results(table.size()))).isEqualTo(shown(expected.values().stream()));
    }
  }
}

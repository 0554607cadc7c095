package basalt.transfer.phoenix;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Mutation;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.KeyLayout;
import basalt.sql.value.ArrayValues;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Phoenix's forms are read back, and damage is refused. PhoenixImportIT has the real Phoenix. */
class StoredFormsTest {
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 2000);
  private static final SqlType TEXTS = SqlType.VARCHAR.array();

  private final Random random = new Random(Long.getLong("seed", 1));

  private static Bytes hex(String digits) {
    return Bytes.wrap(HexFormat.of().parseHex(digits.replace(" ", "")));
  }

  private static ColumnDef field(int position, SqlType type, boolean descending) {
    return new ColumnDef(
        "K" + position,
        type,
        position,
        descending,
        true,
        Bytes.EMPTY,
        Bytes.EMPTY,
        Bytes.EMPTY,
        "");
  }

  private static PhoenixKeys keys(boolean isSalted, ColumnDef... fields) {
    return new PhoenixKeys(new KeyLayout(List.of(fields)), isSalted);
  }

  @Test
  void aQualifierOfAnyWidthGivesItsPosition() {
    assertThat(Stream.of("8b", "800b", "00000b", "0000000b", "00", "8100"))
        .map(digits -> SingleCell.positionOf(hex(digits)))
        .containsExactly(1, 1, 1, 1, 118, 246);
  }

  @Test
  void packedValuesAreReadBack() {
    for (int round = 0; round < ROUNDS; round++) {
      List<Optional<Bytes>> values = randomValues(round % 100 == 0 ? 20_000 : 4);
      SingleCell cell = new SingleCell(pack(values));
      assertThat(IntStream.range(0, values.size()).mapToObj(cell::get)).isEqualTo(values);
      assertThat(cell.get(values.size())).isEmpty();
    }
  }

  @Test
  void theOlderPackingHasRunsOfNulls() {
    SingleCell cell = new SingleCell(hex("78 00ff 61 0000 0001 0003 00000004 00000003 02"));
    assertThat(cell.get(1)).contains(Bytes.EMPTY);
    assertThat(cell.get(2)).contains(Bytes.of("a"));
  }

  @Test
  void aKeyLosesItsSaltAndItsLastSeparators() {
    PhoenixKeys texts =
        keys(true, field(0, SqlType.VARCHAR, false), field(1, SqlType.VARCHAR, false));
    assertThat(texts.translate(hex("00 61 00"))).isEqualTo(hex("61"));
    assertThat(texts.translate(hex("03 00 61"))).isEqualTo(hex("00 61"));
    assertThat(keys(false, field(0, SqlType.VARBINARY, false)).translate(hex("61 00")))
        .isEqualTo(hex("61 00"));
    assertThat(keys(false, field(0, SqlType.INTEGER, false)).translate(hex("80000000 80000000")))
        .isEqualTo(hex("80000000 80000000"));
    PhoenixKeys flags = keys(false, field(0, SqlType.BOOLEAN, true));
    assertThat(Stream.of("00", "01", "fe", "ff").map(digits -> flags.translate(hex(digits))))
        .containsExactly(hex("fe"), hex("ff"), hex("fe"), hex("ff"));
  }

  @Test
  void aDescendingArrayBecomesTheKeyOfAnUpsert() {
    PhoenixKeys keys = keys(false, field(0, TEXTS, true));
    for (int round = 0; round < ROUNDS; round++) {
      List<Value> elements = randomTexts();
      Value array = ArrayValues.of(elements, TEXTS, new Value());
      assertThat(keys.translate(descending(array, elements)))
          .as("%s", elements)
          .isEqualTo(keys.layout().encode(position -> array));
    }
  }

  @Test
  void damageIsRefusedAndBreaksNothing() {
    PhoenixKeys keys = keys(true, field(0, SqlType.DECIMAL, true), field(1, TEXTS, true));
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
      List<Value> texts = randomTexts();
      Bytes key =
          hex("01 3eff").concat(descending(ArrayValues.of(texts, TEXTS, new Value()), texts));
      try {
        if (random.nextBoolean()) {
          keys.translate(damaged(key));
        } else {
          SingleCell cell = new SingleCell(damaged(pack(randomValues(4))));
          IntStream.range(-1, 10).forEach(cell::get);
        }
      } catch (BasaltException e) {
        refused++;
      }
    }
    assertThat(refused).isBetween(ROUNDS / 10, ROUNDS - ROUNDS / 10);
  }

  private Bytes damaged(Bytes whole) {
    byte[] bytes = whole.array().clone();
    bytes[random.nextInt(bytes.length)] = (byte) (random.nextBoolean() ? 0x80 : random.nextInt());
    return Bytes.copyOf(
        bytes, 0, random.nextInt(5) == 0 ? random.nextInt(bytes.length) : bytes.length);
  }

  private List<Optional<Bytes>> randomValues(int maxBytes) {
    List<Optional<Bytes>> values = new ArrayList<>(List.of(Optional.of(Bytes.of("x"))));
    for (int left = random.nextInt(8); left > 0; left--) {
      byte[] value = new byte[random.nextInt(maxBytes)];
      random.nextBytes(value);
      values.add(random.nextInt(4) == 0 ? Optional.empty() : Optional.of(Bytes.wrap(value)));
    }
    return values;
  }

  private static Bytes pack(List<Optional<Bytes>> values) {
    Packer out = new Packer();
    List<Integer> offsets = new ArrayList<>();
    for (Optional<Bytes> value : values) {
      offsets.add(value.isPresent() ? out.size() : -out.size());
      value.ifPresent(out::raw);
    }
    int size = out.size();
    boolean areShort = size <= Short.MAX_VALUE;
    offsets.forEach(offset -> out.fixed(offset, areShort ? 2 : 4));
    return out.fixed(size, 4)
        .fixed(areShort ? values.size() : -values.size(), 4)
        .octet(3)
        .toBytes();
  }

  /** The last is never NULL, and runs of NULLs come in all lengths around 255. */
  private List<Value> randomTexts() {
    List<Value> texts = new ArrayList<>();
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      int nulls = random.nextInt(20) == 0 ? 253 + random.nextInt(5) : random.nextInt(3);
      texts.addAll(Collections.nCopies(nulls, Value.NULL));
      texts.add(Value.of("é" + random.nextInt(100)));
    }
    return texts;
  }

  /** Flips each element and separator where it lies. */
  private static Bytes descending(Value array, List<Value> elements) {
    byte[] bytes = array.toBytes().clone();

    for (int i = 0; i < elements.size(); i++) {
      Value element = ArrayValues.get(array, SqlType.VARCHAR, i, new Value());
      if (!element.isNull()) {
        int end = element.offset + element.length + (i == elements.size() - 1 ? 3 : 1);
        for (int at = element.offset; at < end; at++) {
          bytes[at] = (byte) ~bytes[at];
        }
      }
    }
    return Bytes.wrap(bytes).concat(hex("ff"));
  }

  @Test
  void aRowThatExpiresKeepsAllItsValuesUntilItsLatestDoes() {
    BiFunction<String, Long, Cell> cell =
        (name, time) ->
            new Cell(
                Bytes.of("r"),
                Bytes.of("0"),
                Bytes.of(name),
                time,
                CellType.PUT,
                Bytes.of(name + time),
                Mutation.FOREVER);
    assertThat(
            RowTranslation.ofOneAge(
                    List.of(
                        List.of(cell.apply("a", 2L), cell.apply("a", 1L)),
                        List.of(cell.apply("b", 9L))))
                .map(each -> each.value().toText() + "@" + each.timestamp()))
        .containsExactly("a2@9", "a1@1", "b9@9");
  }
}

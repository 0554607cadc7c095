package basalt.api.index;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class KeyFieldTest {
  private static final IndexSchema.FieldShape TEXT =
      new IndexSchema.FieldShape(IndexSchema.FieldShape.TERMINATED, false);
  private static final IndexSchema.FieldShape FLIPPED_TEXT =
      new IndexSchema.FieldShape(IndexSchema.FieldShape.TERMINATED, true);
  private static final IndexSchema.FieldShape PAIR = new IndexSchema.FieldShape(2, false);
  private static final IndexSchema.FieldShape REST =
      new IndexSchema.FieldShape(IndexSchema.FieldShape.REST, false);

  private static String field(String hexKey, IndexSchema.FieldShape... shapes) {
    Bytes value =
        new IndexSchema.KeyField(List.of(shapes))
            .valueIn(Bytes.wrap(HexFormat.of().parseHex(hexKey)));
    return value == null ? null : HexFormat.of().formatHex(value.array());
  }

  @Test
  void findsAFieldBehindOthers() {
    assertThat(field("6162000001630064", TEXT)).isEqualTo("6162");
    assertThat(field("6162000001630064", TEXT, PAIR)).isEqualTo("0001");
    assertThat(field("6162000001630064", TEXT, PAIR, REST)).isEqualTo("630064");
  }

  @Test
  void flipsAnInvertedFieldBack() {
    assertThat(field("9e00ff61", FLIPPED_TEXT)).isEqualTo("61ff");
    assertThat(field("9e00ff61", FLIPPED_TEXT, TEXT)).isEqualTo("61");
  }

  @Test
  void anInvertedFieldThatStartsWithZeroIsMissingAndTakesThatByte() {
    assertThat(field("00", FLIPPED_TEXT)).isNull();
    assertThat(field("009eff", FLIPPED_TEXT)).isNull();
    assertThat(field("009eff", FLIPPED_TEXT, FLIPPED_TEXT)).isEqualTo("61");
    assertThat(field("6100000001", TEXT, FLIPPED_TEXT)).isNull();
    assertThat(field("6100000001", TEXT, FLIPPED_TEXT, PAIR)).isEqualTo("0001");
    assertThat(field("000061", FLIPPED_TEXT, FLIPPED_TEXT, REST)).isEqualTo("61");
  }

  @Test
  void aFieldOfNoBytesIsMissing() {
    assertThat(field("0061", TEXT)).isNull();
    assertThat(field("61", TEXT, PAIR)).isNull();
    assertThat(field("6100", TEXT, REST)).isNull();
  }
}

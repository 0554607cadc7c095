package basalt.wire.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.CompareOperator;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.filter.ColumnPaginationFilter;
import basalt.api.filter.Comparison;
import basalt.api.filter.Filter;
import basalt.api.filter.FilterLanguage;
import basalt.api.filter.FilterList;
import basalt.api.filter.FirstKeyValueMatchingQualifiersFilter;
import basalt.api.filter.FuzzyRowFilter;
import basalt.api.filter.MultiRowRangeFilter;
import basalt.api.filter.Operand;
import basalt.api.filter.RandomRowFilter;
import basalt.api.filter.ValueFilter;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.shaded.protobuf.generated.FilterProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class FilterCodecTest {
  private static final String PACKAGE = "org.apache.hadoop.hbase.filter.";
  private static final Bytes A = Bytes.of("a");
  private static final Bytes B = Bytes.of("b");

  static Stream<Filter> filters() {
    Stream<Filter> comparing =
        Stream.of(
                new Operand.BinaryComponent(A, 3),
                new Operand.Bits(A, Operand.Bits.Operation.XOR),
                new Operand.Int64(-7),
                new Operand.Decimal(new BigDecimal("-1.25")),
                new Operand.Null())
            .map(operand -> new ValueFilter(new Comparison(CompareOperator.NOT_EQUAL, operand)));
    Stream<Filter> written =
        """
        SKIP KeyOnlyFilter(true) OR WHILE FirstKeyOnlyFilter() AND PageFilter(3)
        PrefixFilter('a') OR ColumnPrefixFilter('b') OR MultipleColumnPrefixFilter('c', 'd')
        ColumnCountGetFilter(1) OR ColumnPaginationFilter(2, 3) OR InclusiveStopFilter('a')
        RowFilter(<, 'binary:a') OR FamilyFilter(>, 'binaryprefix:b') OR TimestampsFilter(1, 2)
        QualifierFilter(=, 'substring:a') OR ColumnValueFilter('a', 'b', =, 'regexstringnocase:c')
        ColumnRangeFilter('a', false, 'b', true) OR ColumnRangeFilter('', true, '', false)
        SingleColumnValueFilter('a', 'b', =, 'binary:c', true, false)
        SingleColumnValueExcludeFilter('a', 'b', =, 'binary:c')
        DependentColumnFilter('a', 'b') OR DependentColumnFilter('a', 'b', true, =, 'binary:c')
        """
            .lines()
            .map(FilterLanguage::parse);
    Stream<Filter> others =
        Stream.of(
            new RandomRowFilter(0.5f),
            new ColumnPaginationFilter(1, 0, A),
            new FirstKeyValueMatchingQualifiersFilter(List.of(A, B)),
            new MultiRowRangeFilter(List.of(new KeyRange(A, B))),
            fuzzy(0, 1));
    return Stream.of(comparing, written, others).flatMap(stream -> stream);
  }

  @ParameterizedTest
  @MethodSource("filters")
  void survivesTheWire(Filter filter) {
    assertThat(FilterCodec.decode(FilterCodec.encode(filter))).isEqualTo(filter);
  }

  @ParameterizedTest
  @CsvSource({
    "true, -1, 2, 0, 1",
    "false, -1, 2, 0, 1",
    "false, -1, 0, 0, 1",
    "false, 0, 1, 0, 1",
    "true, 0, 0, 0, 0",
    "false, 0, 0, 1, 1"
  })
  void readsEverySpellingOfAFuzzyMask(boolean flag, byte sent0, byte sent1, int mask0, int mask1) {
    Message message =
        FilterProtos.FuzzyRowFilter.newBuilder()
            .setIsMaskV2(flag)
            .addFuzzyKeysData(
                HBaseProtos.BytesBytesPair.newBuilder()
                    .setFirst(ByteString.copyFromUtf8("ab"))
                    .setSecond(ByteString.copyFrom(new byte[] {sent0, sent1})))
            .build();
    assertThat(FilterCodec.decode(named(PACKAGE + "FuzzyRowFilter", message.toByteString())))
        .isEqualTo(fuzzy(mask0, mask1));
  }

  @Test
  void refusesByNameWhatItCannotRead() {
    assertThatThrownBy(
            () -> FilterCodec.decode(named("com.example.MyFilter", ByteString.EMPTY)).start(false))
        .hasMessageContaining("com.example.MyFilter")
        .isInstanceOfSatisfying(
            BasaltException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.UNSUPPORTED));
    assertThatThrownBy(() -> FilterCodec.decode(named(PACKAGE + "PageFilter", ByteString.EMPTY)))
        .hasMessageContaining("PageFilter is malformed");
  }

  @Test
  void nestingHasALimit() {
    Filter deepest = FilterLanguage.parse("SKIP ".repeat(Filter.MAX_DEPTH - 1) + "PageFilter(1)");
    assertThat(FilterCodec.decode(FilterCodec.encode(deepest))).isEqualTo(deepest);
    assertThatThrownBy(() -> FilterCodec.decode(FilterCodec.encode(FilterList.allOf(deepest))))
        .hasMessageContaining("more than 100 deep");
  }

  private static Filter fuzzy(int first, int second) {
    return new FuzzyRowFilter(
        List.of(
            new FuzzyRowFilter.Template(
                Bytes.of("ab"), Bytes.wrap(new byte[] {(byte) first, (byte) second}))));
  }

  private static FilterProtos.Filter named(String name, ByteString serialized) {
    return FilterProtos.Filter.newBuilder().setName(name).setSerializedFilter(serialized).build();
  }
}

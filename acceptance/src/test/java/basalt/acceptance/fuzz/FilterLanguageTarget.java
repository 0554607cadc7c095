package basalt.acceptance.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.ErrorCode;
import basalt.api.filter.Filter;
import basalt.api.filter.FilterLanguage;
import basalt.wire.filter.FilterCodec;
import java.io.IOException;
import java.util.stream.Stream;

/** Any text is refused with its column, or gives a filter that survives the wire and can run. */
public final class FilterLanguageTarget {
  private FilterLanguageTarget() {}

  public static void fuzzerInitialize() throws IOException {
    FuzzIT.addSeeds(
        Stream.of(
                "SKIP PrefixFilter('a''b') OR (WHILE PageFilter(3) AND KeyOnlyFilter(true))",
                "SingleColumnValueFilter('f', 'q', !=, 'regexstring:^(a|[^b])+$', true, false)",
                "DependentColumnFilter('f', 'q', true, =, 'substring:x') AND TimestampsFilter(1,"
                    + " 2)",
                "ColumnRangeFilter('a', true, 'b', false) OR RowFilter(<=, 'binaryprefix:r')")
            .map(text -> text.getBytes(UTF_8))
            .toList());
  }

  public static void fuzzerTestOneInput(byte[] text) {
    Filter filter;
    try {
      filter = FilterLanguage.parse(Bytes.wrap(text));
    } catch (BasaltException e) {
      assertThat(e).hasMessageContaining("at column");
      return;
    }
    assertThat(FilterCodec.decode(FilterCodec.encode(filter))).isEqualTo(filter);
    CellView cell = new CellView();
    cell.setValue(text, 0, Math.min(text.length, 8));
    try {
      assertThat(filter.start(false).judge(cell)).isNotNull();
    } catch (BasaltException e) {
      assertThat(e.code()).isEqualTo(ErrorCode.INVALID_ARGUMENT);
    }
  }
}

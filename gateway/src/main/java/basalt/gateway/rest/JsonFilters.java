package basalt.gateway.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.Bytes;
import basalt.api.CompareOperator;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Spelling;
import basalt.api.filter.ColumnCountGetFilter;
import basalt.api.filter.ColumnPaginationFilter;
import basalt.api.filter.ColumnPrefixFilter;
import basalt.api.filter.ColumnRangeFilter;
import basalt.api.filter.Comparison;
import basalt.api.filter.DependentColumnFilter;
import basalt.api.filter.FamilyFilter;
import basalt.api.filter.Filter;
import basalt.api.filter.FilterLanguage;
import basalt.api.filter.FilterList;
import basalt.api.filter.FirstKeyOnlyFilter;
import basalt.api.filter.FuzzyRowFilter;
import basalt.api.filter.InclusiveStopFilter;
import basalt.api.filter.KeyOnlyFilter;
import basalt.api.filter.MultiRowRangeFilter;
import basalt.api.filter.MultipleColumnPrefixFilter;
import basalt.api.filter.Operand;
import basalt.api.filter.PageFilter;
import basalt.api.filter.PrefixFilter;
import basalt.api.filter.QualifierFilter;
import basalt.api.filter.RandomRowFilter;
import basalt.api.filter.RowFilter;
import basalt.api.filter.SingleColumnValueExcludeFilter;
import basalt.api.filter.SingleColumnValueFilter;
import basalt.api.filter.SkipFilter;
import basalt.api.filter.TimestampsFilter;
import basalt.api.filter.ValueFilter;
import basalt.api.filter.WhileMatchFilter;
import basalt.gateway.http.JsonInput;
import basalt.gateway.rows.CallMemory;
import basalt.gateway.rows.TableViews;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.regex.Pattern;

/** The filter of a scanner: HBase's JSON for it, or the filter language. */
final class JsonFilters {
  private enum ListOperator {
    MUST_PASS_ALL,
    MUST_PASS_ONE
  }

  private JsonFilters() {}

  static Filter parse(String text, CallMemory.Claim claim) {
    return text.strip().startsWith("{")
        ? filter(
            JsonInput.parse("the filter", new ByteArrayInputStream(text.getBytes(UTF_8)), claim), 1)
        : TableViews.parseFilter(Bytes.of(text), claim);
  }

  private static Filter filter(JsonInput given, int depth) {
    if (depth > Filter.MAX_DEPTH) {
      throw given.refusal("no more than " + Filter.MAX_DEPTH + " levels");
    }
    List<Filter> members =
        given.list("filters").stream().map(member -> filter(member, depth + 1)).toList();
    String type = given.get("type").text();
    return switch (type) {
      case "FilterList" ->
          new FilterList(
              given.get("op").choice(ListOperator.class) == ListOperator.MUST_PASS_ALL
                  ? FilterList.Operator.ALL
                  : FilterList.Operator.ANY,
              members);
      case "SkipFilter" -> new SkipFilter(onlyOf(members, given));
      case "WhileMatchFilter" -> new WhileMatchFilter(onlyOf(members, given));
      case "RowFilter" -> new RowFilter(comparison(given));
      case "FamilyFilter" -> new FamilyFilter(comparison(given));
      case "QualifierFilter" -> new QualifierFilter(comparison(given));
      case "ValueFilter" -> new ValueFilter(comparison(given));
      case "SingleColumnValueFilter" -> columnTest(given);
      case "SingleColumnValueExcludeFilter" ->
          new SingleColumnValueExcludeFilter(columnTest(given));
      case "DependentColumnFilter" ->
          new DependentColumnFilter(
              given.get("family").base64(),
              bytesOf(given, "qualifier"),
              given.flag("dropDependentColumn", false),
              given.find("comparator").isPresent() ? comparison(given) : null);
      case "PrefixFilter" -> new PrefixFilter(given.get("value").base64());
      case "InclusiveStopFilter" -> new InclusiveStopFilter(given.get("value").base64());
      case "PageFilter" -> new PageFilter(given.get("value").number(0));
      case "RandomRowFilter" -> new RandomRowFilter(chanceOf(given.get("chance")));
      case "MultiRowRangeFilter" ->
          new MultiRowRangeFilter(
              given.list("ranges").stream()
                  .map(range -> rangeOf(range, "stopRow", "startRowInclusive", "stopRowInclusive"))
                  .toList());
      case "FuzzyRowFilter" ->
          new FuzzyRowFilter(given.list("fuzzyKeys").stream().map(JsonFilters::template).toList());
      case "FirstKeyOnlyFilter" -> new FirstKeyOnlyFilter();
      case "KeyOnlyFilter" -> new KeyOnlyFilter(false);
      case "ColumnCountGetFilter" -> new ColumnCountGetFilter(given.get("limit").integer(0));
      case "ColumnPaginationFilter" ->
          new ColumnPaginationFilter(
              given.get("limit").integer(0), given.get("offset").integer(0), Bytes.EMPTY);
      case "ColumnPrefixFilter" -> new ColumnPrefixFilter(given.get("value").base64());
      case "MultipleColumnPrefixFilter" ->
          new MultipleColumnPrefixFilter(
              given.list("prefixes").stream().map(JsonInput::base64).toList());
      case "ColumnRangeFilter" ->
          new ColumnRangeFilter(
              bytesOf(given, "minColumn"),
              given.flag("minColumnInclusive", true),
              given.find("maxColumn").map(JsonInput::base64).orElse(null),
              given.flag("maxColumnInclusive", false));
      case "TimestampsFilter" ->
          new TimestampsFilter(
              given.list("timestamps").stream().map(time -> time.number(0)).toList(), false);
      default ->
          throw ErrorCode.UNSUPPORTED.exception(
              "There is no filter '%s'.%s",
              Bytes.of(type).brief(), Spelling.hint(type, FilterLanguage.filterNames()));
    };
  }

  /** Reads the keys from {@code startRow} to the named field. */
  static KeyRange rangeOf(
      JsonInput given, String stopField, String includesStart, String includesStop) {
    Bytes start = bytesOf(given, "startRow");
    Bytes stop = bytesOf(given, stopField);
    return KeyRange.between(
        start,
        given.flag(includesStart, true),
        stop,
        given.flag(includesStop, start.equals(stop)),
        false);
  }

  private static Bytes bytesOf(JsonInput given, String field) {
    return given.find(field).map(JsonInput::base64).orElse(Bytes.EMPTY);
  }

  private static Filter onlyOf(List<Filter> members, JsonInput given) {
    if (members.size() != 1) {
      throw given.refusal("one of 'filters'");
    }
    return members.get(0);
  }

  private static float chanceOf(JsonInput given) {
    try {
      return Float.parseFloat(given.text());
    } catch (NumberFormatException e) {
      throw given.refusal("a number");
    }
  }

  private static FuzzyRowFilter.Template template(JsonInput given) {
    Bytes mask = given.get("mask").base64();
    for (byte hole : mask.array()) {
      if (hole != 0 && hole != 1) {
        throw given.refusal("a mask of the bytes 0 and 1");
      }
    }
    return new FuzzyRowFilter.Template(given.get("key").base64(), mask);
  }

  private static SingleColumnValueFilter columnTest(JsonInput given) {
    return new SingleColumnValueFilter(
        given.get("family").base64(),
        bytesOf(given, "qualifier"),
        comparison(given),
        given.flag("ifMissing", false),
        given.flag("latestVersion", true));
  }

  private static Comparison comparison(JsonInput filter) {
    JsonInput given = filter.get("comparator");
    String type = given.get("type").text();
    return new Comparison(
        filter.get("op").choice(CompareOperator.class),
        switch (type) {
          case "BinaryComparator" -> new Operand.Binary(given.get("value").base64());
          case "BinaryPrefixComparator" -> new Operand.BinaryPrefix(given.get("value").base64());
          case "BitComparator" ->
              new Operand.Bits(
                  given.get("value").base64(),
                  given.get("op").choice(Operand.Bits.Operation.class));
          case "NullComparator" -> new Operand.Null();
          case "RegexStringComparator" ->
              new Operand.Regex(given.get("value").text(), Pattern.DOTALL, UTF_8);
          case "SubstringComparator" -> new Operand.Substring(given.get("value").text());
          default ->
              throw ErrorCode.UNSUPPORTED.exception(
                  "There is no comparator '%s'.", Bytes.of(type).brief());
        });
  }
}

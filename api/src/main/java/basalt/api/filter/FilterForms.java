package basalt.api.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.CompareOperator;
import basalt.api.ErrorCode;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Reads one filter of the {@link FilterLanguage}: its name, then its arguments in brackets. */
final class FilterForms {
  private static final Map<String, Function<FilterForms, Filter>> FORMS =
      Map.ofEntries(
          form("KeyOnlyFilter", in -> new KeyOnlyFilter(in.hasMore() && in.flag())),
          form("FirstKeyOnlyFilter", in -> new FirstKeyOnlyFilter()),
          form("PrefixFilter", in -> new PrefixFilter(in.bytes())),
          form("ColumnPrefixFilter", in -> new ColumnPrefixFilter(in.bytes())),
          form(
              "MultipleColumnPrefixFilter",
              in -> new MultipleColumnPrefixFilter(in.all(in::bytes))),
          form("ColumnCountGetFilter", in -> new ColumnCountGetFilter(in.count())),
          form("PageFilter", in -> new PageFilter(in.number())),
          form(
              "ColumnPaginationFilter",
              in -> new ColumnPaginationFilter(in.count(), in.count(), Bytes.EMPTY)),
          form("InclusiveStopFilter", in -> new InclusiveStopFilter(in.bytes())),
          form("TimestampsFilter", in -> new TimestampsFilter(in.all(in::number), false)),
          form("RowFilter", in -> new RowFilter(in.comparison())),
          form("FamilyFilter", in -> new FamilyFilter(in.comparison())),
          form("QualifierFilter", in -> new QualifierFilter(in.comparison())),
          form("ValueFilter", in -> new ValueFilter(in.comparison())),
          form(
              "ColumnValueFilter",
              in -> new ColumnValueFilter(in.bytes(), in.bytes(), in.comparison())),
          form("ColumnRangeFilter", FilterForms::columnRange),
          form("SingleColumnValueFilter", FilterForms::singleColumnValue),
          form(
              "SingleColumnValueExcludeFilter",
              in -> new SingleColumnValueExcludeFilter(in.singleColumnValue())),
          form(
              "CustomFilter",
              in -> new CustomFilter(in.bytes().toText(), in.hasMore() ? in.bytes() : Bytes.EMPTY)),
          form("DependentColumnFilter", FilterForms::dependentColumn));

  private static final Map<String, CompareOperator> OPERATORS =
      Map.of(
          "<", CompareOperator.LESS,
          "<=", CompareOperator.LESS_OR_EQUAL,
          "=", CompareOperator.EQUAL,
          "!=", CompareOperator.NOT_EQUAL,
          ">=", CompareOperator.GREATER_OR_EQUAL,
          ">", CompareOperator.GREATER);
  private static final Map<String, Boolean> FLAGS = Map.of("true", true, "false", false);

  private final FilterTokens tokens;

  private FilterForms(FilterTokens tokens) {
    this.tokens = tokens;
  }

  static SortedSet<String> names() {
    return new TreeSet<>(FORMS.keySet());
  }

  static Filter read(FilterTokens tokens) {
    String name = tokens.peek();
    Function<FilterForms, Filter> form =
        tokens.take("a filter such as " + nearest(name), FORMS::get);
    tokens.expect("(", "'(' after " + name);
    Filter filter = form.apply(new FilterForms(tokens));
    tokens.expect(")", "')' to close " + name);
    return filter;
  }

  private static Map.Entry<String, Function<FilterForms, Filter>> form(
      String name, Function<FilterForms, Filter> reader) {
    return Map.entry(name, reader);
  }

  /** Returns the name that starts most like the word. */
  private static String nearest(String word) {
    for (int length = word.length(); length > 0; length--) {
      for (String name : names()) {
        if (name.regionMatches(true, 0, word, 0, length)) {
          return name;
        }
      }
    }
    return "PrefixFilter";
  }

  private Filter columnRange() {
    Bytes min = bytes();
    boolean includesMin = flag() || min.isEmpty();
    Bytes max = bytes();
    return new ColumnRangeFilter(min, includesMin, max.isEmpty() ? null : max, flag());
  }

  private SingleColumnValueFilter singleColumnValue() {
    Bytes family = bytes();
    Bytes qualifier = bytes();
    Comparison comparison = comparison();
    return hasMore()
        ? new SingleColumnValueFilter(family, qualifier, comparison, flag(), flag())
        : new SingleColumnValueFilter(family, qualifier, comparison, false, true);
  }

  private Filter dependentColumn() {
    return new DependentColumnFilter(
        bytes(), bytes(), hasMore() && flag(), hasMore() ? comparison() : null);
  }

  private boolean hasMore() {
    return !tokens.peek().equals(")");
  }

  /** HBase lets a space stand for the comma, and allows a comma after the last argument. */
  private <T> T separated(T argument) {
    tokens.accept(",");
    return argument;
  }

  private <T> List<T> all(Supplier<T> argument) {
    List<T> all = new ArrayList<>();
    while (hasMore()) {
      all.add(argument.get());
    }
    return all;
  }

  private Bytes bytes() {
    return separated(tokens.takeQuoted());
  }

  private boolean flag() {
    return separated(
        tokens.take("true or false", word -> FLAGS.get(word.toLowerCase(Locale.ROOT))));
  }

  private int count() {
    return (int) numberUpTo(Integer.MAX_VALUE);
  }

  private long number() {
    return numberUpTo(Long.MAX_VALUE);
  }

  private long numberUpTo(long max) {
    return separated(
        tokens.take(
            "a number from 0 to " + max,
            word ->
                word.matches("\\d+") && new BigInteger(word).compareTo(BigInteger.valueOf(max)) <= 0
                    ? Long.valueOf(word)
                    : null));
  }

  private Comparison comparison() {
    int operatorPosition = tokens.position();
    CompareOperator operator = separated(tokens.take("one of < <= = != >= >", OPERATORS::get));
    int position = tokens.position();
    Bytes text = bytes();
    Operand operand;
    try {
      operand = operand(text);
    } catch (BasaltException e) {
      throw tokens.error(position, e.getMessage());
    }
    boolean isOrdered =
        operand instanceof Operand.Binary || operand instanceof Operand.BinaryPrefix;
    if (!isOrdered && operator != CompareOperator.EQUAL && operator != CompareOperator.NOT_EQUAL) {
      throw tokens.error(operatorPosition, "A substring or regular expression takes only = or !=.");
    }
    return new Comparison(operator, operand);
  }

  private static Operand operand(Bytes text) {
    String whole = text.toText();
    String kind = whole.substring(0, whole.indexOf(':') + 1);
    return switch (kind) {
      case "binary:" -> new Operand.Binary(after(kind, text));
      case "binaryprefix:" -> new Operand.BinaryPrefix(after(kind, text));
      case "substring:" -> new Operand.Substring(after(kind, text).toText());
      case "regexstring:" -> new Operand.Regex(after(kind, text).toText(), Pattern.DOTALL, UTF_8);
      case "regexstringnocase:" ->
          new Operand.Regex(
              after(kind, text).toText(), Pattern.DOTALL | Pattern.CASE_INSENSITIVE, UTF_8);
      default ->
          throw ErrorCode.INVALID_ARGUMENT.exception(
              "'%s' must start with binary:, binaryprefix:, substring:, regexstring: or"
                  + " regexstringnocase:.",
              text.brief());
    };
  }

  private static Bytes after(String kind, Bytes text) {
    return Bytes.copyOf(text.array(), kind.length(), text.length() - kind.length());
  }
}

package basalt.bench.tpc;

import static java.util.Objects.requireNonNull;

import io.trino.tpcds.PseudoTableScalingInfos;
import io.trino.tpcds.Scaling;
import io.trino.tpcds.Table;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Draws the parameters of a TPC-DS template. Hydromatic's own code leaves many of them as they are
 * written. A template has lines such as {@code define DAY = random(1, 7, uniform);}, and then SQL
 * with {@code [DAY]}, or with {@code [DAY.2]} for the second of a list.
 */
final class QueryTemplate {
  private static final Pattern DEFINITION = Pattern.compile("(?i)\\bdefine\\s+(\\w+)\\s*=([^;]*);");
  private static final Pattern REFERENCE = Pattern.compile("\\[(\\w+)(?:\\.(\\d+))? *]");
  private static final Pattern CALL = Pattern.compile("(?s)(\\w+)\\s*\\((.*)\\)");
  private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("y-M-d", Locale.ROOT);
  private static final int DRAWS_FOR_EACH_OF_A_LIST = 100;

  private final String sql;
  private final double scale;
  private final Random random;
  private final Map<String, String> definitions = new HashMap<>();
  private final Map<String, List<String>> drawn = new HashMap<>();

  QueryTemplate(String template, double scale, Random random) {
    this.scale = scale;
    this.random = random;
    DEFINITION
        .matcher(template)
        .results()
        .forEach(found -> definitions.put(upper(found.group(1)), found.group(2)));
    sql = DEFINITION.matcher(template).replaceAll("");
    definitions.put("_LIMITA", "");
    definitions.put("_LIMITB", "");
    definitions.put("_LIMITC", definitions.containsKey("_LIMIT") ? "\"LIMIT \" + [_LIMIT]" : "");
  }

  String fill() {
    return fill(sql);
  }

  private String fill(String text) {
    return REFERENCE.matcher(text).replaceAll(found -> Matcher.quoteReplacement(parameter(found)));
  }

  private String parameter(MatchResult reference) {
    String name = upper(reference.group(1));
    List<String> values = drawn.get(name);
    if (values == null) {
      values = evaluate(requireNonNull(definitions.get(name), name));
      drawn.put(name, values);
    }
    return values.get(reference.group(2) == null ? 0 : Integer.parseInt(reference.group(2)) - 1);
  }

  private List<String> evaluate(String expression) {
    List<String> terms = split(expression, '+');
    if (terms.size() > 1) {
      return List.of(String.join("", terms.stream().map(this::text).toList()));
    }
    List<String> quotient = split(expression, '/');
    if (quotient.size() > 1) {
      return List.of("" + number(quotient.get(0)) / number(quotient.get(1)));
    }
    Matcher call = CALL.matcher(expression.strip());
    if (!call.matches()) {
      return List.of(fill(expression.strip()).replace("\"", ""));
    }
    List<String> arguments = split(call.group(2), ',');
    return upper(call.group(1)).equals("ULIST")
        ? distinct(arguments.get(0), number(arguments.get(1)))
        : List.of(call(upper(call.group(1)), arguments));
  }

  private String call(String function, List<String> arguments) {
    String first = arguments.get(0);
    return switch (function) {
      case "RANDOM" -> "" + random.nextLong(number(first), number(arguments.get(1)) + 1L);
      case "DATE" ->
          LocalDate.ofEpochDay(random.nextLong(day(first), day(arguments.get(1)) + 1)).toString();
      case "TEXT" -> arguments.get(random.nextInt(arguments.size())).split("\"", -1)[1];
      case "DIST" -> Distribution.named(text(first)).draw(number(arguments.get(1)), random);
      case "DISTMEMBER" ->
          Distribution.named(text(first))
              .member(number(arguments.get(1)), number(arguments.get(2)));
      case "ROWCOUNT" -> "" + rowCount(upper(text(first)));
      default -> throw new IllegalArgumentException("A template calls " + function + ".");
    };
  }

  private long rowCount(String of) {
    return switch (of) {
      case "ACTIVE_COUNTIES", "ACTIVE_STATES" ->
          Math.max(1, PseudoTableScalingInfos.ACTIVE_COUNTIES.getRowCountForScale(scale));
      case "ACTIVE_CITIES" ->
          Math.max(1, PseudoTableScalingInfos.ACTIVE_CITIES.getRowCountForScale(scale));
      case "CATEGORIES" -> Distribution.named("categories").rows().size();
      default -> new Scaling(scale).getRowCount(Table.valueOf(of));
    };
  }

  /** At a small scale there may be too few values, and then they repeat. */
  private List<String> distinct(String expression, int count) {
    List<String> values =
        Stream.generate(() -> text(expression))
            .limit((long) count * DRAWS_FOR_EACH_OF_A_LIST)
            .distinct()
            .limit(count)
            .toList();
    return IntStream.range(0, count).mapToObj(i -> values.get(i % values.size())).toList();
  }

  private String text(String expression) {
    return evaluate(expression).get(0);
  }

  private int number(String expression) {
    return Integer.parseInt(text(expression));
  }

  private long day(String expression) {
    return LocalDate.parse(text(expression), DAY).toEpochDay();
  }

  /** Cuts at each separator that is outside brackets and quotes. */
  private static List<String> split(String text, char separator) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    int depth = 0;
    boolean isQuoted = false;
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      isQuoted ^= next == '"';
      if (!isQuoted) {
        depth += next == '(' || next == '{' ? 1 : next == ')' || next == '}' ? -1 : 0;
        if (depth == 0 && next == separator) {
          parts.add(text.substring(start, i));
          start = i + 1;
        }
      }
    }
    parts.add(text.substring(start));
    return parts;
  }

  private static String upper(String name) {
    return name.toUpperCase(Locale.ROOT);
  }
}

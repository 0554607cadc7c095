package basalt.jdbc;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Respells statements in whose strings a backslash is an ordinary character, as in standard SQL. In
 * Phoenix's dialect it escapes. Programs that generate SQL, such as Spark, do not know that.
 *
 * @param isOn whether all statements are such, and not only those that show it
 */
record StandardStrings(boolean isOn) {
  static final String PROPERTY = "basalt.standardStrings";

  /**
   * The parts of a statement that may hold a quote, by the dialect's rules. Its string {@code '\'}
   * would never end, so that after ESCAPE shows the other spelling.
   */
  private static final Pattern IN_DIALECT =
      parts("(?i:\\bESCAPE)\\s*+('\\\\')(?!')|'(?:[^'\\\\]++|\\\\.)*+'");

  private static final Pattern IN_STANDARD = parts("'[^']*+'");

  private static Pattern parts(String strings) {
    return Pattern.compile("(?s)" + strings + "|\"[^\"]*+\"|--[^\n]*+|//[^\n]*+|/\\*.*?\\*/");
  }

  String inDialect(String sql) {
    if (sql.indexOf('\\') < 0
        || !(isOn || IN_DIALECT.matcher(sql).results().anyMatch(part -> part.group(1) != null))) {
      return sql;
    }
    return IN_STANDARD.matcher(sql).replaceAll(part -> Matcher.quoteReplacement(escaped(part)));
  }

  private static String escaped(MatchResult part) {
    return part.group().startsWith("'") ? part.group().replace("\\", "\\\\") : part.group();
  }
}

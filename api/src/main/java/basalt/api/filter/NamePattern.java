package basalt.api.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Predicate;

/** Matches whole names against a user's regular expression, which cannot hang the caller. */
public final class NamePattern {
  private NamePattern() {}

  /** Returns a test for one thread, and refuses a malformed expression. */
  public static Predicate<String> compile(String regex) {
    RegexSearch.check(regex, 0);
    RegexSearch search = new RegexSearch(new Operand.Regex("\\A(?:" + regex + ")\\z", 0, UTF_8));
    return name -> {
      byte[] bytes = name.getBytes(UTF_8);
      return search.compare(bytes, 0, bytes.length) == 0;
    };
  }
}

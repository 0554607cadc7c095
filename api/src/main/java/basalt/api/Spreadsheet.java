package basalt.api;

import java.util.regex.Pattern;

/** Bytes as a field of a CSV file that people will open. */
public final class Spreadsheet {
  private static final Pattern FORMULA =
      Pattern.compile("[\\s\\p{Z}]*[-+=@\uFF1D\uFF0B\uFF0D\uFF20]|[\t\r\n]");
  private static final Pattern NUMBER = Pattern.compile("[-+]?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\t\r\n]]");

  private Spreadsheet() {}

  /** Binary values are escaped, and text that would run as a formula gets an apostrophe. */
  public static String field(Bytes bytes) {
    String text =
        bytes
            .asText()
            .filter(decoded -> !CONTROL.matcher(decoded).find())
            .orElseGet(bytes::toString);
    return isFormula(text) ? "'" + text : text;
  }

  /** Puts an apostrophe before a formula, in such a way that {@link #unguarded} can undo it. */
  public static String guarded(String text) {
    int start = 0;
    while (text.startsWith("'", start)) {
      start++;
    }
    return isFormula(text.substring(start)) ? "'" + text : text;
  }

  public static String unguarded(String field) {
    return field.startsWith("'") && guarded(field.substring(1)).equals(field)
        ? field.substring(1)
        : field;
  }

  private static boolean isFormula(String text) {
    return FORMULA.matcher(text).lookingAt() && !NUMBER.matcher(text).matches();
  }
}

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
    return FORMULA.matcher(text).lookingAt() && !NUMBER.matcher(text).matches() ? "'" + text : text;
  }
}

package basalt.shell.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.Bytes;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/** Text that is safe on a terminal: what could move the cursor or hide text is escaped. */
public final class SafeText {
  private SafeText() {}

  /** Shows valid UTF-8 as such, and the backslash and all other bytes as {@code \xNN}. */
  static String of(Bytes bytes) {
    StringBuilder shown = new StringBuilder();
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes.array());
    CharBuffer text = CharBuffer.allocate(bytes.length());
    while (in.hasRemaining()) {
      boolean isMalformed = decoder.reset().decode(in, text.clear(), true).isError();
      shown.append(of(text.flip().toString().replace("\\", "\\x5C")));
      if (isMalformed) {
        shown.append(Bytes.wrap(new byte[] {in.get()}));
      }
    }
    return shown.toString();
  }

  public static String of(String text) {
    StringBuilder shown = new StringBuilder();
    text.codePoints()
        .forEach(
            codePoint -> {
              switch (Character.getType(codePoint)) {
                case Character.CONTROL,
                    Character.FORMAT,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR ->
                    shown.append(Bytes.of(Character.toString(codePoint)));
                default -> shown.appendCodePoint(codePoint);
              }
            });
    return shown.toString();
  }
}

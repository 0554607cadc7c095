package basalt.gateway.http;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.schema.Options;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The path and query of a request. Its texts have one character for each byte that was sent. */
public record UrlPath(String path, Map<String, List<String>> query) {

  private static final String LONGEST = Long.toString(Long.MAX_VALUE);

  public static UrlPath parse(String uri) {
    String[] halves = uri.split("\\?", 2);
    Map<String, List<String>> query = new HashMap<>();
    for (String pair : halves.length == 2 ? halves[1].split("&", -1) : new String[0]) {
      String[] sides = pair.split("=", 2);
      query
          .computeIfAbsent(sides[0], name -> new ArrayList<>())
          .add(sides.length == 2 ? sides[1] : "");
    }
    return new UrlPath(halves[0], query);
  }

  /** Returns the bytes that escaped text stands for. A plus is a space. */
  public static Bytes decode(String escaped) {
    byte[] bytes = escaped.getBytes(StandardCharsets.ISO_8859_1);
    int length = 0;
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] != '%') {
        bytes[length++] = bytes[i] == '+' ? (byte) ' ' : bytes[i];
      } else if (i + 2 < bytes.length
          && HexFormat.isHexDigit(bytes[i + 1])
          && HexFormat.isHexDigit(bytes[i + 2])) {
        bytes[length++] =
            (byte)
                (HexFormat.fromHexDigit(bytes[i + 1]) << 4 | HexFormat.fromHexDigit(bytes[i + 2]));
        i += 2;
      } else {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "In '%s', a %% is not followed by two hex digits.", Bytes.of(escaped).brief());
      }
    }
    return length == bytes.length ? Bytes.wrap(bytes) : Bytes.copyOf(bytes, 0, length);
  }

  /** Reads a whole number from {@code min} to {@code max}. */
  public static long number(String what, String text, long min, long max) {
    // Each cell of a write may have a number, so the usual case builds nothing.
    if (!text.isEmpty()
        && text.chars().allMatch(digit -> digit >= '0' && digit <= '9')
        && (text.length() < LONGEST.length() || text.equals(LONGEST))) {
      long number = Long.parseLong(text);
      if (number >= min && number <= max) {
        return number;
      }
    }
    return new Options(new TreeMap<>(), new TreeMap<>(Map.of(what, text)))
        .number(what, min, max)
        .orElseThrow();
  }

  /** Reads Base64 of either alphabet. */
  public static Bytes base64(String what, String text) {
    try {
      return Bytes.wrap(Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/')));
    } catch (IllegalArgumentException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s must be Base64, not '%s'.", what, Bytes.of(text).brief());
    }
  }

  public List<Bytes> all(String name) {
    return query.getOrDefault(name, List.of()).stream().map(UrlPath::decode).toList();
  }

  public Optional<Bytes> bytes(String name) {
    return all(name).stream().findFirst();
  }

  public Optional<String> text(String name) {
    return bytes(name).map(Bytes::toText);
  }

  public Optional<Long> number(String name, long min, long max) {
    return text(name).map(text -> number(name, text, min, max));
  }

  /** Reads a number from 1 up. */
  public Optional<Integer> count(String name) {
    return number(name, 1, Integer.MAX_VALUE).map(Long::intValue);
  }

  public <E extends Enum<E>> Optional<E> choice(String name, Class<E> type) {
    return text(name).flatMap(text -> Options.NONE.with(name, text).choice(name, type));
  }

  public Optional<Boolean> flag(String name) {
    return text(name).flatMap(text -> Options.NONE.with(name, text).flag(name));
  }
}

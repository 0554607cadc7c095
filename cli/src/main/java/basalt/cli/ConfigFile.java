package basalt.cli;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.server.settings.Settings;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads a settings file: {@code key = value} lines in UTF-8, in Java's properties format. */
final class ConfigFile {
  private static final String BYTE_ORDER_MARK = "\uFEFF";
  private static final int MAX_BYTES = 1 << 20;

  private ConfigFile() {}

  static Map<String, String> read(Path file) {
    Map<String, String> values = new TreeMap<>();
    // Properties alone would let the later of two lines win in silence.
    Properties parser =
        new Properties() {
          @Override
          public synchronized @Nullable Object put(Object key, Object value) {
            if (values.put(Settings.normalize((String) key), (String) value) != null) {
              throw new IllegalArgumentException("it sets " + key + " twice");
            }
            return null;
          }
        };
    try {
      if (Files.size(file) > MAX_BYTES) {
        throw refusal(file, "it is larger than " + MAX_BYTES + " bytes");
      }
      String text = Files.readString(file);
      // A backslash in a path or anywhere else stands for itself.
      parser.load(new StringReader(text.replace(BYTE_ORDER_MARK, "").replace("\\", "\\\\")));
    } catch (NoSuchFileException e) {
      throw refusal(file, "it does not exist");
    } catch (CharacterCodingException e) {
      throw refusal(file, "it is not UTF-8 text");
    } catch (IllegalArgumentException e) {
      throw refusal(file, String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw refusal(file, e.toString());
    }
    return values;
  }

  private static BasaltException refusal(Path file, String reason) {
    return ErrorCode.INVALID_ARGUMENT.exception(
        "Cannot use the settings file %s: %s.", file, reason);
  }
}

package basalt.sql.value;

import basalt.api.Bytes;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A path into a JSON text, such as {@code $.tags[0]} or {@code $."first name"}. */
public final class JsonPath {
  private static final JsonFactory JSON = new JsonFactory();
  private static final Pattern STEP =
      Pattern.compile("\\.([^.\\[\"*\\s]+)|\\.\"([^\"]*)\"|\\['([^']*)'\\]|\\[(\\d{1,9})\\]");

  /** A member of an object by its name, or an element of an array by its position. */
  private record Step(@Nullable String name, int position) {}

  /**
   * A value in a text.
   *
   * @param start with the end, its place among the text's bytes
   * @param content of a string, number or boolean, without quotes and escapes; else nothing
   */
  public record Found(int start, int end, boolean isScalar, String content) {}

  private final List<Step> steps = new ArrayList<>();

  public JsonPath(String text) {
    Matcher step = STEP.matcher(text);
    int at = 1;
    for (; text.startsWith("$") && step.region(at, text.length()).lookingAt(); at = step.end()) {
      steps.add(
          step.group(4) != null
              ? new Step(null, Integer.parseInt(step.group(4)))
              : new Step(
                  step.group(step.group(1) != null ? 1 : step.group(2) != null ? 2 : 3), -1));
    }
    if (!text.startsWith("$") || at < text.length()) {
      throw SqlError.BAD_VALUE.exception(
          "'%s' is not a JSON path like $.tags[0].name. A path has no wildcards or filters.",
          Bytes.of(text).brief());
    }
  }

  /** Reads only as far as the value. */
  public Optional<Found> find(Value json) {
    try (JsonParser in = JSON.createParser(json.bytes, json.offset, json.length)) {
      in.nextToken();
      for (Step step : steps) {
        if (!enter(in, step)) {
          return Optional.empty();
        }
      }
      JsonToken token = in.currentToken();
      int start = (int) in.currentTokenLocation().getByteOffset();
      if (token == null) {
        return Optional.empty();
      }
      if (token.isStructStart()) {
        return Optional.of(
            new Found(start, (int) in.skipChildren().currentLocation().getByteOffset(), false, ""));
      }
      String content = in.getText();
      int end =
          token == JsonToken.VALUE_STRING
              ? (int) in.currentLocation().getByteOffset()
              : start + content.length();
      return Optional.of(new Found(start, end, true, token == JsonToken.VALUE_NULL ? "" : content));
    } catch (IOException e) {
      throw notJson(json, e);
    }
  }

  private static boolean enter(JsonParser in, Step step) throws IOException {
    if (in.currentToken()
        != (step.name() == null ? JsonToken.START_ARRAY : JsonToken.START_OBJECT)) {
      return false;
    }
    for (int position = 0; !in.nextToken().isStructEnd(); position++) {
      boolean isIt = position == step.position();
      if (step.name() != null) {
        isIt = step.name().equals(in.currentName());
        in.nextToken();
      }
      if (isIt) {
        return true;
      }
      in.skipChildren();
    }
    return false;
  }

  /** Refuses text that is not one whole JSON value. */
  public static void requireJson(Value text) {
    try (JsonParser in = JSON.createParser(text.bytes, text.offset, text.length)) {
      if (in.nextToken() == null || in.skipChildren().nextToken() != null) {
        throw SqlError.BAD_VALUE.exception("%s is not one JSON value.", text);
      }
    } catch (IOException e) {
      throw notJson(text, e);
    }
  }

  private static SqlFailure notJson(Value text, IOException cause) {
    return SqlError.BAD_VALUE.exception(
        "%s is not JSON: %s",
        text,
        cause instanceof JsonProcessingException known
            ? known.getOriginalMessage()
            : cause.getMessage());
  }
}

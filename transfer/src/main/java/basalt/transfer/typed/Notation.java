package basalt.transfer.typed;

import basalt.api.ErrorCode;
import java.util.Optional;

/**
 * What the user has said of how a file writes its dates and numbers.
 *
 * @param dateFormat as in {@code d/M/yy}
 * @param decimalMark a point or a comma
 */
public record Notation(Optional<String> dateFormat, Optional<Character> decimalMark) {
  public static final Notation UNKNOWN = new Notation(Optional.empty(), Optional.empty());

  public Notation {
    if (decimalMark.filter(mark -> mark != '.' && mark != ',').isPresent()) {
      throw ErrorCode.INVALID_ARGUMENT.exception("--decimal-mark takes . or , and nothing else.");
    }
  }
}

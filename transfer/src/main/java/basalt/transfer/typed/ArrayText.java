package basalt.transfer.typed;

import basalt.transfer.typed.Mapping.BadRecord;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Splits the text of an array, which is JSON or as SQL shows it: {@code ['it''s', null, 'b']}. */
final class ArrayText {
  private static final JsonFactory JSON = new JsonFactory();
  private static final String COMPLAINT = "is not an array like [1, 2] or ['a', null].";

  /** An element that is NULL has no text. */
  record Element(String text, boolean isQuoted) {
    static Element bare(String word) {
      return new Element(word.equalsIgnoreCase("null") ? "" : word, false);
    }
  }

  private final String text;
  private int position = 1;

  private ArrayText(String text) {
    this.text = text;
  }

  static List<Element> split(String text) throws BadRecord {
    if (!text.startsWith("[") || !text.endsWith("]")) {
      throw new BadRecord(COMPLAINT);
    }
    return new ArrayText(text).elements();
  }

  private List<Element> elements() throws BadRecord {
    List<Element> elements = new ArrayList<>();
    for (boolean hasMore = peek() != ']'; hasMore; ) {
      // The X of X'00ff' says no more than the column's type does.
      if (peek() == 'X' && text.charAt(position + 1) == '\'') {
        position++;
      }
      char first = peek();
      elements.add(first == '\'' ? sqlString() : first == '"' ? jsonString() : word());
      hasMore = peek() == ',';
      position += hasMore ? 1 : 0;
    }
    if (position != text.length() - 1) {
      throw new BadRecord(COMPLAINT);
    }
    return elements;
  }

  /** Passes blanks. The closing bracket keeps it within the text. */
  private char peek() {
    while (Character.isWhitespace(text.charAt(position)) || text.charAt(position) == '\u00A0') {
      position++;
    }
    return text.charAt(position);
  }

  private Element word() throws BadRecord {
    int start = position;
    while (",[]{}'\"".indexOf(text.charAt(position)) < 0) {
      position++;
    }
    if (position == start) {
      throw new BadRecord(COMPLAINT);
    }
    return Element.bare(text.substring(start, position).strip());
  }

  private Element sqlString() throws BadRecord {
    int start = position + 1;
    do {
      position = text.indexOf('\'', position + 1) + 1;
      if (position == 0) {
        throw new BadRecord(COMPLAINT);
      }
    } while (text.charAt(position) == '\'');
    return new Element(text.substring(start, position - 1).replace("''", "'"), true);
  }

  private Element jsonString() throws BadRecord {
    int start = position++;
    while (position < text.length() && text.charAt(position) != '"') {
      position += text.charAt(position) == '\\' ? 2 : 1;
    }
    if (++position >= text.length()) {
      throw new BadRecord(COMPLAINT);
    }
    try (JsonParser json = JSON.createParser(text.substring(start, position))) {
      json.nextToken();
      return new Element(json.getText(), true);
    } catch (IOException e) {
      throw new BadRecord(COMPLAINT);
    }
  }
}

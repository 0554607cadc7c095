package basalt.shell.output;

import java.util.Optional;

/**
 * How one cell is to be shown.
 *
 * @param keysAsText whether row and column are decoded as UTF-8 rather than escaped
 * @param value the value as a formatter gave it, if one was asked for
 * @param maxLength where the text from the timestamp on is cut
 */
public record CellStyle(
    boolean showsRow, boolean keysAsText, Optional<String> value, int maxLength) {}

package basalt.wire.request;

import basalt.api.Bytes;

/**
 * What keeps a row whole if the stock client has to open its scan again. Only an opening call's
 * counts.
 *
 * @param showsParts whether the client hands parts of rows to its program, and so cannot read a row
 *     again from its start
 * @param readPoint the {@link Page#readPoint} of the scan's earlier scanner, or 0
 * @param openRow the row of which the program may have had a part, or an empty key
 */
public record Continuity(boolean showsParts, long readPoint, Bytes openRow) {
  public static final Continuity NONE = new Continuity(false, 0, Bytes.EMPTY);
}

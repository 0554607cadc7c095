package basalt.storage.read;

import basalt.api.Selection;
import basalt.storage.cell.CellCursor;
import basalt.storage.cell.Family;
import basalt.storage.cell.ReadContext;
import basalt.storage.cell.StoredCell;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a read sees of one family.
 *
 * @param hasMarkers false if no cursor can meet a delete marker, so that versions may be skipped
 *     unseen
 */
public record FamilySource(Family family, List<CellCursor> cursors, boolean hasMarkers) {

  /**
   * Returns one of the cells that a read gets of the current row, from 1. It may lack its value.
   */
  public @Nullable StoredCell nthCell(
      int nth, Selection selection, ReadContext context, long nowMillis) {
    FamilyReader reader =
        new FamilyReader(
            this, selection, selection.columnsOf(family.name()), null, context, nowMillis);
    reader.startRow();
    for (int seen = 0; !reader.isRowFinished(); ) {
      StoredCell cell = reader.next(true);
      if (cell != null && ++seen == nth) {
        return cell;
      }
    }
    return null;
  }
}

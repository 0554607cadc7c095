package basalt.storage.read;

import basalt.storage.cell.CellCursor;
import basalt.storage.cell.Family;
import java.util.List;

/**
 * What a read sees of one family.
 *
 * @param hasMarkers false if no cursor can meet a delete marker, so that versions may be skipped
 *     unseen
 */
public record FamilySource(Family family, List<CellCursor> cursors, boolean hasMarkers) {}

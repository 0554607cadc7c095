package basalt.storage.write;

import basalt.api.Origin;
import basalt.api.Selection;
import basalt.storage.cell.ReadContext;
import basalt.storage.cell.StoredCell;
import basalt.storage.layout.WriteNotes;
import basalt.storage.memtable.Memtable;
import basalt.storage.view.Store;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Looks up where stored cells come from. A write has a note if it repeats a change. In a table with
 * peers so does any other, unless the server chose all its timestamps.
 */
public record NotedOrigins(Store notes, ReadContext context, long nowMillis) {
  /** Returns null if the cell's write has no note, or none any more. */
  public @Nullable Origin find(StoredCell cell) {
    if (notes.slices().isEmpty() && notes.memtables().stream().allMatch(Memtable::isEmpty)) {
      return null;
    }
    Selection column =
        Selection.builder()
            .column(notes.family().name(), WriteNotes.originColumn(cell.sequence))
            .build();
    StoredCell note =
        notes
            .find(cell.copyRow(), column, Long.MAX_VALUE, context, nowMillis)
            .nthCell(1, column, context, nowMillis);
    if (note == null) {
      return null;
    }
    note.loadValue();
    return Origin.decode(note.copyValue());
  }

  /** The same, but a cell with no note was written here: when it was stamped, or else long ago. */
  public Origin of(StoredCell cell) {
    Origin noted = find(cell);
    return noted != null
        ? noted
        : new Origin(List.of(), cell.stamped ? cell.timestamp : 0, cell.sequence, cell.stamped);
  }
}

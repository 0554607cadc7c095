package basalt.storage.region;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellView;
import basalt.api.ChangeCursor;
import basalt.api.Origin;
import basalt.storage.cell.Family;
import basalt.storage.cell.StoredCell;
import basalt.storage.file.StoreFileWriter;
import basalt.storage.io.Encoder;
import basalt.storage.layout.RegionLayout;
import basalt.storage.layout.WriteNotes;
import basalt.storage.read.ColumnMerge;
import basalt.storage.read.RowMerge;
import basalt.storage.view.Store;
import basalt.storage.write.ChangeRecords;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Writes the cells of a bulk load once more, as changes, into a file that is attached with it. */
final class LoadedChanges {
  /** A larger row becomes several changes. */
  private static final int PIECE_BYTES = 256 << 10;

  private final StoreFileWriter writer;
  private final Origin origin;
  private final Encoder cells = new Encoder();
  private ChangeCursor place;
  private Bytes row = Bytes.EMPTY;

  private LoadedChanges(StoreFileWriter writer, ChangeCursor place, Origin origin) {
    this.origin = origin;
    this.writer = writer;
    this.place = place;
  }

  /**
   * Adds to a load's files the one with its changes, a family at a time.
   *
   * @param place the load's own. Its changes are the pieces after that.
   */
  static void write(
      Publisher.Output load, RegionLayout layout, Family stream, ChangeCursor place, Origin origin)
      throws IOException {
    try (StoreFileWriter writer = load.create(stream)) {
      writer.bypassCache();
      LoadedChanges changes = new LoadedChanges(writer, place, origin);
      for (Store loaded : storesOf(load, layout)) {
        changes.addAll(loaded);
      }
      load.finish(stream, writer);
    }
  }

  /** Adds to a load's files one that notes its origin in each of its rows. */
  static void writeNotes(Publisher.Output load, RegionLayout layout, Family notes, Origin origin)
      throws IOException {
    RowMerge rows = new RowMerge(false);
    storesOf(load, layout).forEach(loaded -> loaded.openAll(rows));
    Cell model = WriteNotes.of(Bytes.EMPTY, origin.sequence(), origin);
    StoredCell note = new StoredCell();
    note.pointAt(model);
    note.timestamp = origin.millis();
    note.sequence = origin.sequence();
    try (StoreFileWriter writer = load.create(notes)) {
      writer.bypassCache();
      for (CellView row = rows.nextRow(); row != null; row = rows.nextRow()) {
        note.setRow(row.copyRow().array(), 0, row.rowLength);
        writer.add(note, true, true);
      }
      load.finish(notes, writer);
    }
  }

  private static List<Store> storesOf(Publisher.Output load, RegionLayout layout) {
    return layout.families().subList(0, layout.userFamilyCount()).stream()
        .flatMap(
            family ->
                Stream.ofNullable(load.slices.get(family.id()))
                    .map(file -> new Store(family, List.of(), List.of(file))))
        .toList();
  }

  private void addAll(Store loaded) throws IOException {
    RowMerge rows = new RowMerge(false);
    ColumnMerge merge = new ColumnMerge(loaded.openAll(rows));
    while (rows.nextRow() != null) {
      for (StoredCell first = merge.firstColumn(); first != null; first = merge.nextColumn()) {
        for (StoredCell cell = first; cell != null; cell = merge.nextVersion()) {
          cell.loadValue();
          add(loaded.family().id(), cell);
        }
      }
    }
    endPiece();
  }

  private void add(long familyId, StoredCell cell) throws IOException {
    if (cell.compareRow(row) != 0 || cells.size() >= PIECE_BYTES) {
      endPiece();
      row = cell.copyRow();
      ChangeRecords.write(cells, place.millis(), WriteNotes.of(row, origin.sequence(), origin));
    }
    ChangeRecords.write(cells, place.millis(), familyId, cell);
  }

  private void endPiece() throws IOException {
    if (cells.size() > 0) {
      place = place.next();
      StoredCell change = new StoredCell();
      change.setRow(row.array(), 0, row.length());
      change.setValue(cells.array(), 0, cells.size());
      ChangeRecords.pointAtChange(change, place);
      writer.add(change, true, true);
      cells.truncate(0);
    }
  }
}

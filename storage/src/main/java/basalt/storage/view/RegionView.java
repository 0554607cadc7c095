package basalt.storage.view;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.Selection;
import basalt.storage.cell.ReadContext;
import basalt.storage.cell.Shared;
import basalt.storage.layout.RegionLayout;
import basalt.storage.read.FamilySource;
import basalt.storage.read.RowReader;
import basalt.storage.read.SingleRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The memtables and files of a region at one moment. Holding it keeps them all readable. */
public final class RegionView extends Shared {
  public final RegionLayout layout;

  /** In the order of the layout's families. */
  public final List<Store> stores;

  public final KeptForms forms;

  /** What scans have spent on merging these memtables and files. */
  public final LongAdder mergedColumns = new LongAdder();

  /** The delete markers that scans have passed in them. */
  public final LongAdder passedMarkers = new LongAdder();

  public RegionView(RegionLayout layout, List<Store> stores) {
    this(layout, stores, KeptForms.NONE);
  }

  public RegionView(RegionLayout layout, List<Store> stores, KeptForms forms) {
    this.forms = forms;
    this.layout = layout;
    this.stores = stores;
    forEachPart(Shared::retain);
  }

  public List<Store> userStores() {
    return stores.subList(0, layout.userFamilyCount());
  }

  /** Returns the store of the {@link basalt.storage.layout.WriteNotes}. */
  public Store notes() {
    return stores.get(layout.userFamilyCount());
  }

  /** Returns the store of the change stream, if there is one. */
  public @Nullable Store changes() {
    return layout.stream() == null ? null : stores.get(stores.size() - 1);
  }

  /** Returns the stores that a read names, in order of name. */
  public List<Store> select(Selection selection) {
    Map<Bytes, List<Bytes>> columns = selection.columns();
    if (columns.isEmpty()) {
      return userStores();
    }
    // Most reads name one family, and asking for that makes no garbage.
    if (columns.size() == 1) {
      for (int i = 0; i < layout.userFamilyCount(); i++) {
        if (columns.containsKey(stores.get(i).family().name())) {
          return List.of(stores.get(i));
        }
      }
    }
    return columns.keySet().stream()
        .sorted()
        .map(name -> stores.get(layout.indexOf(name)))
        .toList();
  }

  /** Starts a read of one row of some of the stores. */
  public static RowReader readRow(
      List<Store> selected,
      Bytes row,
      Selection selection,
      long readPoint,
      ReadContext context,
      long nowMillis,
      long maxRowBytes) {
    List<FamilySource> sources = new ArrayList<>(selected.size());
    CellView found = null;
    for (int i = 0; i < selected.size(); i++) {
      FamilySource source = selected.get(i).find(row, selection, readPoint, context, nowMillis);
      if (!source.cursors().isEmpty()) {
        sources.add(source);
        found = source.cursors().get(0);
      }
    }
    return new RowReader(
        new SingleRow(found), sources, selection, false, context, nowMillis, maxRowBytes);
  }

  @Override
  protected void dispose() {
    forEachPart(Shared::release);
  }

  private void forEachPart(Consumer<Shared> action) {
    for (Store store : stores) {
      store.memtables().forEach(action);
      store.slices().forEach(slice -> action.accept(slice.file()));
    }
  }
}

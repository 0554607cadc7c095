package basalt.server.control;

import basalt.api.BasaltException;
import basalt.api.RegionInfo;
import basalt.api.admin.ServerName;
import basalt.api.admin.Switch;
import basalt.master.Catalog;
import basalt.master.Change;
import basalt.master.Reconciler;
import basalt.server.catalog.CatalogStore;
import basalt.server.catalog.MetaTable;
import basalt.storage.io.Clock;
import basalt.storage.region.RegionFiles;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Carries out changes, one at a time. Each goes the same way:
 *
 * <ol>
 *   <li>Flush the sources. Those that the change retires then stop serving and flush again, which
 *       is quick, as only the writes since the first flush are left.
 *   <li>Write the manifests of the new regions.
 *   <li>Commit the catalog. Before this step a crash leaves only garbage.
 *   <li>Make the hosted regions and meta match the catalog.
 * </ol>
 */
final class Committer {
  private final CatalogStore store;
  private final RegionFiles files;
  private final HostedRegions hosted;
  private final ServerName server;
  private final Clock clock;

  private volatile Catalog catalog;
  private volatile MetaTable meta = MetaTable.EMPTY;

  /**
   * Whether a commit failed, so that the disk may hold either catalog. Until another succeeds, no
   * retired region may serve again and no file may be deleted: a crash could bring the change back.
   */
  private boolean inDoubt;

  Committer(
      CatalogStore store,
      Catalog committed,
      RegionFiles files,
      HostedRegions hosted,
      ServerName server,
      Clock clock) {
    this.store = store;
    this.catalog = committed;
    this.files = files;
    this.hosted = hosted;
    this.server = server;
    this.clock = clock;
  }

  Catalog catalog() {
    return catalog;
  }

  MetaTable meta() {
    return meta;
  }

  /** Makes a change, and returns the catalog as it was before. */
  synchronized Catalog apply(Function<Catalog, Change> transition) {
    Catalog before = catalog;
    Change change = transition.apply(before);
    try {
      if (!change.catalog().equals(before)) {
        prepare(change);
        commit(change.catalog());
      }
    } catch (IOException | RuntimeException failure) {
      catalog = before.afterFailed(change);
      try {
        settle();
      } catch (BasaltException alsoFailed) {
        failure.addSuppressed(alsoFailed);
      }
      throw BasaltException.from(failure);
    }
    settle();
    return before;
  }

  /** Finishes or undoes whatever an earlier failure left. */
  synchronized void settle() {
    if (inDoubt) {
      commit(catalog);
    }
    hosted.setCompactionsEnabled(catalog.isOn(Switch.COMPACTION));
    try {
      hosted.run(Reconciler.commands(catalog, hosted.report()));
    } finally {
      meta = meta.update(catalog, server, clock.millis());
    }
  }

  synchronized void sweep() {
    settle();
    try {
      files.sweep(catalog.liveRegions());
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
  }

  private void prepare(Change change) throws IOException {
    if (change.flush()) {
      hosted.flushAll(change.sources());
      Set<RegionInfo> staying = Set.copyOf(change.catalog().liveRegions());
      List<RegionInfo> retired =
          change.sources().stream().filter(source -> !staying.contains(source)).toList();
      for (RegionInfo region : retired) {
        hosted.takeOffline(region);
      }
      hosted.flushAll(retired);
    }
    if (!change.targets().isEmpty()) {
      files.create(change.targets(), change.sources());
    }
  }

  private void commit(Catalog next) {
    inDoubt = true;
    try {
      store.commit(next);
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
    inDoubt = false;
    catalog = next;
  }
}

package basalt.api.extension;

import basalt.api.Cell;
import basalt.api.Database;
import basalt.api.Get;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.Selection;
import java.util.List;

/**
 * Code that runs around the requests to a table. No lock is held meanwhile, so it may read and
 * write any table. To refuse a request, throw. A request that its client repeats is observed again.
 *
 * <p>Only the methods that a class overrides cost anything.
 */
public interface Observer extends Coprocessor {
  /**
   * Returns what to write in place of a put: none to drop it, or several, which happen all at once
   * and must lie in the region. It runs before any condition is checked.
   */
  default List<Mutation> prePut(ObservedRegion region, Mutation put) {
    return List.of(put);
  }

  /** Runs for each put that was written, once it is as durable as it asked to be. */
  default void postPut(ObservedRegion region, Mutation put) {}

  /** Like {@link #prePut}. */
  default List<Mutation> preDelete(ObservedRegion region, Mutation delete) {
    return List.of(delete);
  }

  default void postDelete(ObservedRegion region, Mutation delete) {}

  /** Like {@link #prePut}, for an increment or an append. */
  default List<Mutation> preDelta(ObservedRegion region, Mutation delta) {
    return List.of(delta);
  }

  /** Like {@link #postPut}. The cells are the new values of the whole write. */
  default void postDelta(ObservedRegion region, Mutation delta, List<Cell> results) {}

  /** Returns what to read of the row. */
  default Selection preGet(ObservedRegion region, Get get) {
    return get.selection();
  }

  /** Returns the cells to answer with, all of this row. The row may have none. */
  default List<Cell> postGet(ObservedRegion region, Row row) {
    return row.cells();
  }

  /** Returns what to read of each row. It runs as a scan enters each region. */
  default Selection preScan(ObservedRegion region, Scan scan) {
    return scan.selection();
  }

  /** Like {@link #postGet}, for each row that a scan finds. With no cells the row is left out. */
  default List<Cell> postScan(ObservedRegion region, Row row) {
    return row.cells();
  }

  /**
   * Runs soon after a flush, which does not wait for it. Flushes in quick succession may share a
   * call.
   */
  default void onFlush(ObservedRegion region) {}

  /** Like {@link #onFlush}, after a compaction that rewrote files. */
  default void onCompaction(ObservedRegion region) {}

  /** Runs on the master before a change of the table, unless that change removes this observer. */
  default void preChange(Database database, TableChange change) {}

  /** Runs on the master once the change is in force. */
  default void postChange(Database database, TableChange change) {}
}

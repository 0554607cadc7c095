package basalt.simulation;

import basalt.simulation.agent.SkippedCall;

/** Bugs that the simulation must catch. Each leaves one call out of Basalt's loaded classes. */
enum PlantedBug {
  LOG_IS_NOT_SYNCED("Segments", "writeOnce", "sync"),
  STORE_FILE_IS_NOT_SYNCED("PageOutput", "", "finish"),
  MANIFEST_AND_CATALOG_ARE_NOT_SYNCED("SealedFile", "", "finish"),
  LOG_IS_NOT_FENCED("Takeover", "fence", "fence"),

  READ_CHECKS_NO_LEASE("Reads", "", "Runnable.run"),
  MASTER_COMMITS_WITHOUT_LEASE("Term", "commit", "checkLease"),
  REGION_MOVES_WITHOUT_STOPPING("Committer", "handOver", "stop"),
  SPLIT_AND_SNAPSHOT_DO_NOT_FLUSH("Committer", "carryOut", "flush"),
  FLUSH_PUBLISHES_NO_MANIFEST("Flusher", "tryWrite", "publish"),
  BULK_LOAD_PUBLISHES_NO_MANIFEST("BulkLoadFiles", "attach", "publish"),
  INDEX_ENTRIES_ARE_NOT_SWEPT("EntrySweep", "sweep", "settle"),
  CHANGES_ARE_READ_UNSYNCED("StreamEnd", "requestSync", "append"),
  PEER_IS_NOT_AWAITED("Delivery", "", "BasaltException.await"),
  TIES_ARE_NOT_LOOKED_UP("Arrivals", "add", "load"),
  READS_OF_A_COMMIT_ARE_NOT_CHECKED("SpreadCommit", "prepareAndCheck", "validate"),
  PLAIN_READS_PASS_INTENTS("RegionReads", "", "awaitIntents"),
  PLAIN_WRITES_PASS_INTENTS("RegionWriter", "writeLocked", "requireFree"),
  SNAPSHOTS_DO_NOT_PAUSE_COMMITS("Committer", "carryOut", "pauseCommits"),
  UNIQUE_VALUES_ARE_NOT_CHECKED("Preparation", "fulfil", "requireUnique"),
  DEAD_LOGS_ARE_KEPT("FileKeeper", "sweep", "LogFolders.delete");

  final SkippedCall call;

  PlantedBug(String className, String caller, String callee) {
    call = new SkippedCall(className, caller, callee);
  }
}

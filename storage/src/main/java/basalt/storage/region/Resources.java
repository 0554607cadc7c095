package basalt.storage.region;

import basalt.runtime.Clock;
import basalt.runtime.NodeRuntime;
import basalt.storage.compaction.CoreShare;
import basalt.storage.file.StoreFiles;
import basalt.storage.io.Disk;
import basalt.storage.layout.StorageSettings;
import basalt.storage.log.Log;
import basalt.storage.memtable.MemoryBudget;
import basalt.storage.transaction.SequenceClock;
import basalt.storage.write.LargeWrites;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/** What the regions of one engine share. */
public record Resources(
    Disk disk,
    NodeRuntime runtime,
    StorageSettings settings,
    Log log,
    MemoryBudget budget,
    StoreFiles files,
    Throttle throttle,
    LargeWrites largeWrites,
    SharedIndexing indexing,
    Tasks tasks,
    Intake intake,
    SequenceClock sequences,
    Executor flushes,
    Executor compactions,
    Executor backlogs,
    CoreShare compactionCores,
    AtomicBoolean compactionsEnabled,
    Runnable onFilesChanged) {
  public Clock clock() {
    return runtime.clock();
  }
}

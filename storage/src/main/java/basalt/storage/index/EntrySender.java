package basalt.storage.index;

import java.util.List;

/** Takes changes to the regions of global indexes, on whichever nodes those are. */
@FunctionalInterface
public interface EntrySender {
  /** Returns once all the changes are synced. If it throws, any of them may yet happen. */
  void deliver(List<EntryChange> changes);
}

package basalt.storage.index;

import java.util.List;

/** Takes changes to the regions of global indexes, on whichever nodes those are. */
public interface EntrySender {
  /** Returns once all the changes are synced. If it throws, any of them may yet happen. */
  void deliver(List<EntryChange> changes);

  /**
   * Throws unless no other row has, or may be about to have, the values of a claim. The claims'
   * entries must be in the index already, so that of two rivals at least one finds the other.
   *
   * @param ownAttempt rows count as its intents would leave them
   */
  void requireUnique(List<Claim> claims, long ownAttempt);
}

package basalt.storage.index;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.index.EntryKeys;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One write's way through a region that has global indexes. Before a write is stored, each entry
 * that it touches must be synced as doubtful. If that cannot be done on the spot, the region leaves
 * the changes here, and the caller delivers them and tries the write again. One thread at a time.
 */
public final class Preparation implements AutoCloseable {
  /** What a row that is never at rest has beyond these is left to the sweep. */
  static final int MAX_SUSPECTS = 10_000;

  private record Begun(
      UnfinishedWrites unfinished,
      UnfinishedWrites.RowWrites rowWrites,
      Set<Bytes> prepared,
      Set<Bytes> unique) {}

  private final Map<IndexedRow, Begun> begun = new HashMap<>();
  private List<EntryChange> wanted = List.of();
  private List<Claim> claims = List.of();
  private boolean checksClaims = true;
  private boolean isRehearsal;

  /** Returns one that only notes its {@link #claims}. A commit checks them once it has intents. */
  public static Preparation ofCommit() {
    Preparation preparation = new Preparation();
    preparation.checksClaims = false;
    return preparation;
  }

  /** Does what some writes are waiting for. */
  public static void fulfil(Collection<Preparation> all, EntrySender sender) {
    List<EntryChange> changes = all.stream().flatMap(one -> one.wanted.stream()).toList();
    if (!changes.isEmpty()) {
      sender.deliver(changes);
    }
    for (Preparation one : all) {
      one.markDelivered();
      if (one.awaitsCheck()) {
        sender.requireUnique(one.claims, 0);
        one.claims.forEach(
            claim -> one.begunFor(claim.index(), claim.key()).unique().add(claim.key()));
      }
    }
  }

  public List<Claim> claims() {
    return claims;
  }

  public void setClaims(List<Claim> ofWrite) {
    claims = ofWrite;
  }

  /** Whether it has a claim that has not been found to be unique. */
  public boolean awaitsCheck() {
    return checksClaims
        && !claims.isEmpty()
        && claims.stream()
            .anyMatch(
                claim -> {
                  Begun mine =
                      begun.get(new IndexedRow(claim.index(), EntryKeys.rowOf(claim.key())));
                  return mine == null || !mine.unique().contains(claim.key());
                });
  }

  private Begun begunFor(long index, Bytes key) {
    return requireNonNull(begun.get(new IndexedRow(index, EntryKeys.rowOf(key))));
  }

  /** In a rehearsal the region finds out what the write wants, but does not store it. */
  public void setRehearsal(boolean rehearsal) {
    isRehearsal = rehearsal;
  }

  public boolean isRehearsal() {
    return isRehearsal;
  }

  /** Returns what must be delivered before the write is tried again. */
  public List<EntryChange> wanted() {
    return wanted;
  }

  public void markDelivered() {
    for (EntryChange change : wanted) {
      begunFor(change.index(), change.key()).prepared().add(change.key());
    }
    wanted = List.of();
  }

  /** Returns the keys of a row that have been prepared, and not settled since. */
  public Set<Bytes> prepared(IndexedRow row) {
    Begun mine = begun.get(row);
    if (mine != null && !mine.unfinished().isUnderWay(mine.rowWrites())) {
      begun.remove(row);
      return Set.of();
    }
    return mine == null ? Set.of() : mine.prepared();
  }

  /** Asks for changes, and marks their rows as being written. Call it under the region's lock. */
  public void want(List<EntryChange> changes, UnfinishedWrites unfinished) {
    wanted = changes;
    for (EntryChange change : changes) {
      IndexedRow row = new IndexedRow(change.index(), EntryKeys.rowOf(change.key()));
      begun.computeIfAbsent(
          row,
          key -> new Begun(unfinished, unfinished.begin(row), new HashSet<>(), new HashSet<>(0)));
      unfinished.putOff(row, List.of(change.key()));
    }
  }

  /** Says that the write has been stored, or never will be. */
  @Override
  public void close() {
    begun.values().forEach(mine -> mine.unfinished().finish(mine.rowWrites()));
    begun.clear();
  }
}

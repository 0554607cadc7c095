package basalt.storage.index;

import basalt.api.Cell;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the newest visible version of a column is, or may become without another write: as versions
 * expire, and as flushes and compactions drop excess versions and delete markers.
 *
 * @param candidates every possibility, and perhaps some that will not come about
 * @param isDoubtful whether more than the time decides between them
 */
public record PossibleValues(List<Candidate> candidates, boolean isDoubtful) {
  /** A version, or with null none, that can be the newest only from one time up to another. */
  record Candidate(@Nullable Cell cell, long fromMillis, long untilMillis) {}

  Presence presence() {
    Presence presence = Presence.NONE;
    for (Candidate candidate : candidates) {
      if (candidate.cell() != null) {
        presence = presence.or(new Presence(candidate.untilMillis(), isDoubtful));
      }
    }
    return presence;
  }

  /** Whether only a write can change the column. */
  boolean isStable() {
    return !isDoubtful && candidates.size() == 1;
  }
}

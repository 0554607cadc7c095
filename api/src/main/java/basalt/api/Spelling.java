package basalt.api;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a mistyped name was meant to be. */
public final class Spelling {
  /** Longer text is no slip of the finger, and would take long to compare. */
  private static final int MAX_LENGTH = 300;

  private Spelling() {}

  /** Returns the candidate that the fewest edits reach, ignoring case. */
  public static Optional<String> nearest(String typed, Collection<String> candidates) {
    return candidates.stream()
        .min(
            Comparator.<String>comparingInt(candidate -> distance(typed, candidate))
                .thenComparing(Comparator.naturalOrder()));
  }

  /** Returns " Did you mean X?" if a candidate is close, and otherwise nothing. */
  public static String hint(String typed, Collection<String> candidates) {
    return nearest(typed, candidates)
        .filter(
            candidate ->
                distance(typed, candidate)
                    <= Math.min(typed.length() - 1, Math.max(2, typed.length() / 3)))
        .map(candidate -> " Did you mean " + candidate + "?")
        .orElse("");
  }

  /** Whether one letter is wrong, missing or extra, or the letters are only out of order. */
  public static boolean isOneSlip(String typed, String meant) {
    return distance(typed, meant) == 1
        || Arrays.equals(typed.chars().sorted().toArray(), meant.chars().sorted().toArray());
  }

  private static int distance(String typed, String candidate) {
    return LevenshteinDistance.getDefaultInstance()
        .apply(
            typed.substring(0, Math.min(typed.length(), MAX_LENGTH)).toLowerCase(Locale.ROOT),
            candidate.toLowerCase(Locale.ROOT));
  }
}

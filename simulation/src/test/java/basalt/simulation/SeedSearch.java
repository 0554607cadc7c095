package basalt.simulation;

/** Runs seeds in a JVM of its own, and goes on past failures. It prints a line for each. */
final class SeedSearch {
  private SeedSearch() {}

  /** Takes the first seed, and how many to run. */
  public static void main(String[] arguments) {
    long first = Long.parseLong(arguments[0]);
    for (long seed = first; seed < first + Long.parseLong(arguments[1]); seed++) {
      SeedResult result = SeedRun.of(seed);
      System.out.println(result);
      if (result.failure() != null) {
        result.writeHistory();
      }
    }
  }
}

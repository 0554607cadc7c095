package basalt.storage.bulk;

/**
 * The methods by which the master says what damage has cost, and serves the rest. They are an
 * endpoint of {@code hbase:meta}, and each may be repeated.
 */
public final class SalvageSteps {
  public static final String SERVICE = "BasaltSalvage";

  /**
   * Takes a list of tables, or an empty one for all. Returns the path and size of each store file
   * of these and of their snapshots.
   */
  public static final String FILES = "Files";

  /** Takes a path and size, and reads that file. Returns what is wrong with it, or nothing. */
  public static final String CHECK = "CheckFile";

  /**
   * Takes the paths of damaged store files. Mends what has a copy, and returns a paragraph for each
   * loss by those files, by manifests and by logs.
   */
  public static final String SURVEY = "Survey";

  /** The same, and then sets the damaged files aside. */
  public static final String ACCEPT = "Accept";

  private SalvageSteps() {}
}

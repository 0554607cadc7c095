package basalt.acceptance.fuzz;

import basalt.storage.DamagedFolder;
import java.io.IOException;

/** Jazzer's way into the log reader. */
public final class LogTarget {
  private static DamagedFolder folder;

  private LogTarget() {}

  public static void fuzzerInitialize() throws IOException {
    folder = new DamagedFolder(".log");
  }

  public static void fuzzerTestOneInput(byte[] edits) throws IOException {
    folder.check(edits);
  }
}

package basalt.acceptance.fuzz;

import basalt.storage.DamagedFolder;
import java.io.IOException;

/** Jazzer's way into the store file reader. */
public final class StoreFileTarget {
  private static DamagedFolder folder;

  private StoreFileTarget() {}

  public static void fuzzerInitialize() throws IOException {
    folder = new DamagedFolder(".store");
  }

  public static void fuzzerTestOneInput(byte[] edits) throws IOException {
    folder.check(edits);
  }
}

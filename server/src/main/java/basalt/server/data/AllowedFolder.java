package basalt.server.data;

import basalt.storage.io.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The one folder in which a client may name files. */
public record AllowedFolder(Disk disk, String folder) {
  private static final Pattern LOCATION =
      Pattern.compile("(?s)(?:(\\w+):(?://[^/]*)?)?(/[^\\x00]*)");

  /** Returns the real path of an absolute path or address, if it lies in the folder. */
  public Optional<String> resolve(String location) throws IOException {
    Matcher file = LOCATION.matcher(location);
    Matcher own = LOCATION.matcher(folder);
    if (!file.matches()
        || !own.matches()
        || (file.group(1) != null && file.group(1).equals("file") == disk.isShared())) {
      return Optional.empty();
    }
    Path inside = Path.of(disk.realPath(own.group(2)));
    return Optional.of(disk.realPath(file.group(2)))
        .filter(path -> Path.of(path).startsWith(inside));
  }
}

package basalt.jdbc;

import basalt.api.Database;
import basalt.client.Basalt;
import basalt.sql.SqlEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A session on a folder in this process. The folder is open for as long as any connection is. */
final class LocalLink extends EngineLink {
  /** Guarded by itself, as are the counts. */
  private static final Map<Path, Shared> OPEN = new HashMap<>();

  private static final class Shared {
    final Database database;
    final SqlEngine engine;
    int links;

    Shared(Path folder) {
      database = Basalt.open(folder);
      engine = new SqlEngine(database);
    }
  }

  private final Path folder;
  private final Shared shared;

  private LocalLink(Path folder, Shared shared) {
    super(shared.engine);
    this.folder = folder;
    this.shared = shared;
  }

  static LocalLink open(Path path) throws IOException {
    Path folder = path.toFile().getCanonicalFile().toPath();
    synchronized (OPEN) {
      Shared shared = OPEN.computeIfAbsent(folder, Shared::new);
      shared.links++;
      return new LocalLink(folder, shared);
    }
  }

  @Override
  public void close() {
    super.close();
    synchronized (OPEN) {
      if (--shared.links == 0) {
        OPEN.remove(folder);
        try (shared.database) {
          shared.engine.close();
        }
      }
    }
  }
}

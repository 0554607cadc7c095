package basalt.jdbc;

import basalt.api.Database;
import basalt.client.Basalt;
import basalt.runtime.Randomness;
import basalt.sql.SqlEngine;
import basalt.sql.protocol.ConnectionHandler;
import basalt.sql.protocol.KnownConnections;
import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A session on a folder in this process. The folder is open for as long as any connection is. */
final class LocalLink implements Link {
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
  private final ConnectionHandler conversation;
  private byte[] waiting = new byte[0];

  LocalLink(Path path) throws IOException {
    folder = path.toFile().getCanonicalFile().toPath();
    synchronized (OPEN) {
      shared = OPEN.computeIfAbsent(folder, Shared::new);
      shared.links++;
    }
    conversation =
        new ConnectionHandler(() -> shared.engine, new KnownConnections(Randomness.SYSTEM));
  }

  @Override
  public void send(Packer request) {
    byte[] bytes = request.toArray();
    if (conversation.receive(bytes)) {
      waiting = bytes;
    }
  }

  @Override
  public Unpacker receive(int timeoutMillis) {
    Packer reply = conversation.answer(waiting);
    return new Unpacker().pointAt(reply.array(), 0, reply.size());
  }

  @Override
  public void close() {
    conversation.cancel();
    conversation.close();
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

package basalt.jdbc;

import basalt.runtime.Randomness;
import basalt.sql.SqlEngine;
import basalt.sql.protocol.ConnectionHandler;
import basalt.sql.protocol.KnownConnections;
import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;

/** A session on an engine in this process. */
class EngineLink implements Link {
  private final ConnectionHandler conversation;
  private byte[] waiting = new byte[0];

  EngineLink(SqlEngine engine) {
    conversation = new ConnectionHandler(() -> engine, new KnownConnections(Randomness.SYSTEM));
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
    waiting = new byte[0];
    return new Unpacker().pointAt(reply.array(), 0, reply.size());
  }

  @Override
  public void close() {
    conversation.cancel();
    conversation.close();
  }
}

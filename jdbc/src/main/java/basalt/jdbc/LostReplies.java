package basalt.jdbc;

import basalt.sql.Viewpoint;
import basalt.sql.protocol.ConnectionSettings;
import basalt.sql.protocol.Recalled;
import basalt.sql.protocol.SqlCall;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.Unpacker;
import java.io.IOException;
import java.util.Optional;

/** Asks a server, over a new link, what became of a call that was under way when one broke. */
record LostReplies(Link.Opener opener, long connectionId) {
  private static final ConnectionSettings PLAIN =
      new ConnectionSettings(false, false, false, "", Viewpoint.WHOLE, 0);

  /** Makes the first call on a link. Returns nothing if the server keeps no replies. */
  static Optional<LostReplies> register(Link link, Link.Opener opener) throws IOException {
    link.send(PLAIN.pack(new Packer().choice(SqlCall.IDENTIFY)));
    Unpacker reply = link.receive(SocketLink.connectMillis());
    return reply.flag() ? Optional.of(new LostReplies(opener, reply.number())) : Optional.empty();
  }

  /**
   * Returns the reply to a call, by its number. Throws if it committed nothing, or that is not
   * known.
   */
  Unpacker recall(long call, int timeoutMillis, IOException cause) {
    Unpacker reply;
    try (Link link = opener.open()) {
      link.send(PLAIN.pack(new Packer().choice(SqlCall.RECALL)).number(connectionId).count(call));
      reply = link.receive(timeoutMillis > 0 ? timeoutMillis : SocketLink.connectMillis());
    } catch (IOException | SqlFailure e) {
      cause.addSuppressed(e);
      throw unknown(cause);
    }
    return switch (reply.flag() ? reply.choice(Recalled.class) : Recalled.UNKNOWN) {
      case ANSWERED -> reply;
      case NOT_COMMITTED ->
          throw new SqlFailure(
              SqlError.CONNECTION,
              "The connection broke (%s). This call committed nothing, and uncommitted rows are lost."
                  .formatted(cause),
              cause);
      case UNKNOWN -> throw unknown(cause);
    };
  }

  static SqlFailure unknown(IOException cause) {
    return new SqlFailure(
        SqlError.OUTCOME_UNKNOWN,
        "The connection broke (%s), and it is not known whether the commit took effect. Either all its rows are written, or none."
            .formatted(cause),
        cause);
  }
}

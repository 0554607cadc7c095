package basalt.jdbc;

import static basalt.jdbc.TestConnection.stateOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Database;
import basalt.client.Basalt;
import basalt.runtime.Randomness;
import basalt.sql.SqlEngine;
import basalt.sql.protocol.ConnectionHandler;
import basalt.sql.protocol.KnownConnections;
import basalt.sql.value.Packer;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The driver against a server that breaks the connection around one call. */
class LostReplyTest {
  private enum Fault {
    NONE,
    LOSES_REQUEST,
    LOSES_REPLY,
    LOSES_REPLY_AND_RESTARTS
  }

  private final AtomicReference<Fault> nextFault = new AtomicReference<>(Fault.NONE);
  private volatile KnownConnections known = new KnownConnections(Randomness.SYSTEM);
  private Database database;
  private SqlEngine engine;
  private ServerSocket listener;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    database = Basalt.open(folder);
    engine = new SqlEngine(database);
    listener = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
    new Thread(this::accept).start();
  }

  @AfterEach
  void stop() throws IOException {
    listener.close();
    engine.close();
    database.close();
  }

  private void accept() {
    try (Socket socket = listener.accept();
        ConnectionHandler handler = new ConnectionHandler(() -> engine, known)) {
      new Thread(this::accept).start();
      DataInputStream in = new DataInputStream(socket.getInputStream());
      DataOutputStream out =
          new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
      for (String head = ""; !head.endsWith("\r\n\r\n"); ) {
        head += (char) in.readUnsignedByte();
      }
      out.write("HTTP/1.1 101 Switching\r\n\r\n".getBytes(UTF_8));
      while (true) {
        out.flush();
        byte[] request = in.readNBytes(in.readInt());
        Fault fault = nextFault.getAndSet(Fault.NONE);
        Packer reply = fault == Fault.LOSES_REQUEST ? new Packer() : handler.answer(request);
        if (fault == Fault.LOSES_REPLY_AND_RESTARTS) {
          known = new KnownConnections(Randomness.SYSTEM);
        }
        if (fault != Fault.NONE) {
          return;
        }
        out.writeInt(reply.size());
        out.write(reply.toArray());
      }
    } catch (IOException e) {
      // The driver has hung up, or the test is over.
    }
  }

  private TestConnection connect() throws SQLException {
    return new TestConnection(
        DriverManager.getConnection("jdbc:basalt://127.0.0.1:" + listener.getLocalPort()));
  }

  private TestConnection afterInserting(int key, Fault fault) throws SQLException {
    TestConnection connection = connect();
    connection.run("INSERT INTO t VALUES (%d), (-%1$d)".formatted(key));
    nextFault.set(fault);
    return connection;
  }

  @Test
  void aCommitLearnsItsOutcomeOrSaysThatItCannot() throws SQLException {
    try (TestConnection other = connect()) {
      other.run("CREATE TABLE t (k INTEGER PRIMARY KEY)");
      Connection told = afterInserting(1, Fault.LOSES_REPLY).jdbc();
      told.commit();
      assertThat(told.isClosed()).isTrue();
      afterInserting(2, Fault.LOSES_REPLY).run("COMMIT");
      assertThat(stateOf(afterInserting(3, Fault.LOSES_REQUEST).jdbc()::commit)).isEqualTo("08006");
      assertThat(afterInserting(4, Fault.LOSES_REPLY).refusal("DELETE FROM t")).isEqualTo("08006");
      assertThat(stateOf(afterInserting(5, Fault.LOSES_REPLY_AND_RESTARTS).jdbc()::commit))
          .isEqualTo("08007");

      TestConnection loser = afterInserting(6, Fault.NONE);
      other.run("INSERT INTO t VALUES (6)", "COMMIT");
      nextFault.set(Fault.LOSES_REPLY);
      assertThat(stateOf(loser.jdbc()::commit)).isEqualTo("23505");

      TestConnection automatic = connect();
      automatic.jdbc().setAutoCommit(true);
      nextFault.set(Fault.LOSES_REPLY);
      assertThat(automatic.run("DELETE FROM t WHERE k < 0")).isEqualTo(3);
      assertThat(other.rows("SELECT k FROM t")).isEqualTo("1 2 5 6");
    }
  }
}

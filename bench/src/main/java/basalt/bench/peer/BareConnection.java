package basalt.bench.peer;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.apache.hbase.thirdparty.com.google.protobuf.Parser;

/** HBase's RPC on a plain socket, for what the stock client cannot do. One thread at a time. */
public final class BareConnection implements Closeable {
  private static final byte[] PREAMBLE = {'H', 'B', 'a', 's', 0, 80};
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int TIMEOUT_MILLIS = 60_000;

  private final Socket socket;
  private final DataInputStream in;
  private final DataOutputStream out;
  private int nextCallId;

  /** A reply, whose {@code rest} is the delimited message and then any cell block. */
  public record Reply(RPCProtos.ResponseHeader header, ByteArrayInputStream rest) {
    /** Reads the message, or throws the server's error with its class name and text. */
    public <M> M read(Parser<M> parser) throws IOException {
      if (header.hasException()) {
        throw new IOException(
            header.getException().getExceptionClassName()
                + ": "
                + header.getException().getStackTrace());
      }
      return parser.parseDelimitedFrom(rest);
    }
  }

  /** Opens the data service on loopback. Without a cell codec, cells come inside the messages. */
  public BareConnection(int port, boolean cellBlocks) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(TIMEOUT_MILLIS);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), BUFFER_BYTES));
    out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), BUFFER_BYTES));
    RPCProtos.ConnectionHeader.Builder header =
        RPCProtos.ConnectionHeader.newBuilder()
            .setServiceName("ClientService")
            .setUserInfo(RPCProtos.UserInformation.newBuilder().setEffectiveUser("bare"));
    if (cellBlocks) {
      header.setCellBlockCodecClass("org.apache.hadoop.hbase.codec.KeyValueCodec");
      // Or a server takes it for a client before 1.3, whose gets cannot have cell blocks.
      header.setVersionInfo(ProtobufUtil.getVersionInfo());
    }
    out.write(PREAMBLE);
    sendFrame(header.build().toByteArray());
  }

  /** Queues a call and returns its id. Ids count up from 0. */
  public int send(String method, Message request) throws IOException {
    ByteArrayOutputStream frame = new ByteArrayOutputStream();
    RPCProtos.RequestHeader.newBuilder()
        .setCallId(nextCallId)
        .setMethodName(method)
        .setRequestParam(true)
        .build()
        .writeDelimitedTo(frame);
    request.writeDelimitedTo(frame);
    sendFrame(frame.toByteArray());
    return nextCallId++;
  }

  /** Returns the buffered stream under the frames. */
  public DataOutputStream output() {
    return out;
  }

  /** Sends what is queued, and waits for the next reply. */
  public Reply receive() throws IOException {
    out.flush();
    byte[] frame = new byte[in.readInt()];
    in.readFully(frame);
    ByteArrayInputStream rest = new ByteArrayInputStream(frame);
    return new Reply(RPCProtos.ResponseHeader.parseDelimitedFrom(rest), rest);
  }

  public <M> M call(String method, Message request, Parser<M> parser) throws IOException {
    send(method, request);
    return receive().read(parser);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private void sendFrame(byte[] frame) throws IOException {
    out.writeInt(frame.length);
    out.write(frame);
  }
}

package basalt.gateway.thrift;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.gateway.rows.CallMemory;
import basalt.runtime.Budget;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.TIOStreamTransport;

/** A Thrift client with no schema. */
public final class RawThrift {
  private RawThrift() {}

  /** Calls a method whose arguments are texts, and returns the reply's texts and numbers. */
  public static String call(Socket socket, String method, String... arguments)
      throws IOException, TException {
    return call(
        new TBinaryProtocol(
            new TIOStreamTransport(
                socket.getInputStream(), new BufferedOutputStream(socket.getOutputStream()))),
        method,
        Stream.of(arguments).map(SentValue::of).toArray(SentValue[]::new));
  }

  static String call(TProtocol protocol, String method, SentValue... arguments) throws TException {
    protocol.writeMessageBegin(new TMessage(method, TMessageType.CALL, 7));
    SentValue.struct(arguments).writer().write(protocol);
    protocol.writeMessageEnd();
    protocol.getTransport().flush();
    TMessage reply = protocol.readMessageBegin();
    assertThat(reply.seqid).isEqualTo(7);
    String result =
        show(
            ReceivedValue.readStruct(
                protocol,
                0,
                new MessageStream(
                    InputStream.nullInputStream(),
                    OutputStream.nullOutputStream(),
                    0,
                    new CallMemory(Budget.alone(1 << 30)).claim())));
    protocol.readMessageEnd();
    return reply.type == TMessageType.EXCEPTION ? "fault " + result : result;
  }

  private static String show(ReceivedValue item) {
    if (item instanceof Struct struct) {
      return struct.fields().entrySet().stream()
          .map(field -> field.getKey() + "=" + show(field.getValue()))
          .collect(Collectors.joining(" ", "{", "}"));
    }
    if (item instanceof ReceivedValue.Items list) {
      return list.values().stream().map(RawThrift::show).toList().toString();
    }
    if (item instanceof ReceivedValue.Pairs map) {
      return show(new ReceivedValue.Items(map.values()));
    }
    return item instanceof ReceivedValue.Binary binary
        ? binary.value().toString()
        : Long.toString(((ReceivedValue.Whole) item).value());
  }
}

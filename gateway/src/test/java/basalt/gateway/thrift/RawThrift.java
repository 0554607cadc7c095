package basalt.gateway.thrift;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.gateway.rows.Allowance;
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
        Stream.of(arguments).map(Answer::of).toArray(Answer[]::new));
  }

  static String call(TProtocol protocol, String method, Answer... arguments) throws TException {
    protocol.writeMessageBegin(new TMessage(method, TMessageType.CALL, 7));
    Answer.struct(arguments).writer().write(protocol);
    protocol.writeMessageEnd();
    protocol.getTransport().flush();
    TMessage reply = protocol.readMessageBegin();
    assertThat(reply.seqid).isEqualTo(7);
    String result =
        show(
            Item.readStruct(
                protocol,
                0,
                new MessageStream(
                    InputStream.nullInputStream(),
                    OutputStream.nullOutputStream(),
                    0,
                    new Allowance(Budget.alone(1 << 30)).claim())));
    protocol.readMessageEnd();
    return reply.type == TMessageType.EXCEPTION ? "fault " + result : result;
  }

  private static String show(Item item) {
    if (item instanceof Struct struct) {
      return struct.fields().entrySet().stream()
          .map(field -> field.getKey() + "=" + show(field.getValue()))
          .collect(Collectors.joining(" ", "{", "}"));
    }
    if (item instanceof Item.Items list) {
      return list.values().stream().map(RawThrift::show).toList().toString();
    }
    if (item instanceof Item.Pairs map) {
      return show(new Item.Items(map.values()));
    }
    return item instanceof Item.Binary binary
        ? binary.value().toString()
        : Long.toString(((Item.Whole) item).value());
  }
}

package basalt.wire.rpc;

import basalt.api.Bytes;
import basalt.wire.Protos;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.hbase.thirdparty.com.google.protobuf.BytesValue;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.apache.hbase.thirdparty.com.google.protobuf.Parser;

/** A service whose methods turn one message into another, off the network threads. */
public final class MessageService implements Service {
  private final String name;
  private final Executor executor;
  private final Map<String, Method> methods = new HashMap<>();

  private record Method(Executor executor, Function<Call, Message> handler) {}

  public MessageService(String name, Executor executor) {
    this.name = name;
    this.executor = executor;
  }

  /** Adds a method, spelled as in its proto file. The handler may block, and fails by throwing. */
  public <Q extends Message> void on(
      String method, Parser<Q> parser, Function<Q, Message> handler) {
    onCall(method, executor, call -> handler.apply(call.parse(parser)));
  }

  /** The same, for a method whose messages differ between releases. */
  public <Q extends Message> void onByVersion(
      String method, Parser<Q> parser, BiFunction<Q, ClientVersion, Message> handler) {
    onCall(method, executor, call -> handler.apply(call.parse(parser), call.clientVersion()));
  }

  /** Adds a method that reads its own call, and has threads of its own. */
  public void onCall(String method, Executor threads, Function<Call, Message> handler) {
    methods.put(method, new Method(threads, handler));
  }

  /** Adds a method of Basalt's own, whose request and answer are bytes. */
  public void onBytes(String method, UnaryOperator<Bytes> handler) {
    on(
        method,
        BytesValue.parser(),
        request ->
            BytesValue.of(Protos.byteString(handler.apply(Protos.bytes(request.getValue())))));
  }

  @Override
  public Set<String> methods() {
    return Set.copyOf(methods.keySet());
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public void handle(Call call) {
    Method method = methods.get(call.method());
    if (method == null) {
      throw call.unsupported();
    }
    call.continueOn(method.executor(), () -> call.reply(method.handler().apply(call)));
  }
}

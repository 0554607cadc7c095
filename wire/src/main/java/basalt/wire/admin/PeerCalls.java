package basalt.wire.admin;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.wire.Protos;
import basalt.wire.client.ClientRuntime;
import basalt.wire.client.RpcClient;
import basalt.wire.rpc.MessageService;
import basalt.wire.rpc.Service;
import basalt.wire.security.Login;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;
import org.apache.hbase.thirdparty.com.google.protobuf.BytesValue;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;

/** Carries the calls between the nodes of a cluster, whose content is the server's business. */
public final class PeerCalls implements AutoCloseable {
  private static final String SERVICE = "BasaltPeerService";

  private final RpcClient rpc;

  public PeerCalls(ClientRuntime runtime, Login login) {
    rpc = new RpcClient(runtime, login);
  }

  public static Service service(Map<String, UnaryOperator<Bytes>> methods, Executor executor) {
    MessageService service = new MessageService(SERVICE, executor);
    methods.forEach(service::onBytes);
    return service;
  }

  /** Makes one attempt, and waits for its end. */
  public Bytes call(String address, String method, Bytes request, Duration timeout) {
    return Protos.bytes(
        BasaltException.await(
                rpc.ask(
                    address,
                    SERVICE,
                    method,
                    wrap(request),
                    BytesValue.parser(),
                    rpc.runtime().deadlineAfter(timeout)))
            .getValue());
  }

  private static Message wrap(Bytes bytes) {
    return BytesValue.of(Protos.byteString(bytes));
  }

  @Override
  public void close() {
    rpc.close();
  }
}

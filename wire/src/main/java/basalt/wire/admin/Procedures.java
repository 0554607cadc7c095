package basalt.wire.admin;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Nonce;
import basalt.wire.rpc.MessageService;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.AbortProcedureRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.AbortProcedureResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.GetLocksRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.GetLocksResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.GetProcedureResultRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.GetProcedureResultResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.GetProceduresRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.GetProceduresResponse;
import org.apache.hbase.thirdparty.com.google.protobuf.Descriptors.FieldDescriptor;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.apache.hbase.thirdparty.com.google.protobuf.Parser;

/**
 * HBase's procedures, as far as clients see them. A change ends before its call is answered, and a
 * refusal is that call's error. So every id that a client holds, even from an earlier master,
 * stands for a success.
 */
final class Procedures {
  static final int REMEMBERED_NONCES = 10_000;

  private final AtomicLong lastId = new AtomicLong();
  private final Map<Nonce, CompletableFuture<Long>> recent = new LinkedHashMap<>();

  private final BiConsumer<Nonce, Runnable> once;

  Procedures(BiConsumer<Nonce, Runnable> once) {
    this.once = once;
  }

  void register(MessageService service) {
    service.on(
        "getProcedureResult",
        GetProcedureResultRequest.parser(),
        request ->
            GetProcedureResultResponse.newBuilder()
                .setState(GetProcedureResultResponse.State.FINISHED)
                .build());
    service.on(
        "AbortProcedure",
        AbortProcedureRequest.parser(),
        request -> AbortProcedureResponse.newBuilder().setIsProcedureAborted(false).build());
    service.on(
        "GetProcedures",
        GetProceduresRequest.parser(),
        request -> GetProceduresResponse.getDefaultInstance());
    service.on(
        "GetLocks", GetLocksRequest.parser(), request -> GetLocksResponse.getDefaultInstance());
  }

  /**
   * Adds a method that makes a change. Its request has the fields {@code nonce_group} and {@code
   * nonce}, and its response {@code proc_id}.
   */
  <Q extends Message> void add(
      MessageService service,
      String method,
      Parser<Q> parser,
      Message response,
      Consumer<Q> change) {
    FieldDescriptor procedureId = field(response, "proc_id");
    service.on(
        method,
        parser,
        request -> {
          long id =
              run(
                  number(request, "nonce_group"),
                  number(request, "nonce"),
                  () -> change.accept(request));
          return response.toBuilder().setField(procedureId, id).build();
        });
  }

  /** Makes the change and returns its id. A resent call gets the id of the first that succeeded. */
  long run(long nonceGroup, long nonceValue, Runnable change) {
    if (nonceValue == 0) {
      change.run();
      return lastId.incrementAndGet();
    }
    Nonce nonce = new Nonce(nonceGroup, nonceValue);
    CompletableFuture<Long> attempt = new CompletableFuture<>();
    CompletableFuture<Long> first = claim(nonce, attempt);
    if (first == attempt) {
      try {
        once.accept(nonce, change);
        attempt.complete(lastId.incrementAndGet());
      } catch (RuntimeException | Error e) {
        forget(nonce);
        attempt.completeExceptionally(e);
      }
    }
    return BasaltException.await(first);
  }

  private synchronized CompletableFuture<Long> claim(Nonce nonce, CompletableFuture<Long> attempt) {
    CompletableFuture<Long> first = recent.computeIfAbsent(nonce, absent -> attempt);
    if (recent.size() > REMEMBERED_NONCES) {
      forget(recent.keySet().iterator().next());
    }
    return first;
  }

  private synchronized void forget(Nonce nonce) {
    recent.keySet().remove(nonce);
  }

  private static long number(Message message, String name) {
    return (Long) message.getField(field(message, name));
  }

  private static FieldDescriptor field(Message message, String name) {
    return requireNonNull(message.getDescriptorForType().findFieldByName(name), name);
  }
}

package basalt.wire.data;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Condition;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.Nonce;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.wire.CellBlockReader;
import basalt.wire.Errors;
import basalt.wire.Protos;
import basalt.wire.request.Deadline;
import basalt.wire.request.Dispatcher;
import basalt.wire.request.Found;
import basalt.wire.request.Request;
import basalt.wire.request.Workload;
import basalt.wire.request.WriteGroup;
import basalt.wire.rpc.Call;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.Action;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.MutationProto;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.RegionAction;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.RegionActionResult;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.ResultOrException;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.jspecify.annotations.Nullable;

/**
 * One batch. Each action succeeds or fails by itself, and all writes share one commit. It can move
 * from the network thread to a worker between any two actions.
 */
@SuppressWarnings("deprecation") // Clients before 2.4 put the condition on the whole request.
final class MultiCall {
  private static final long MAX_REPLY_BYTES = 8 << 20;
  private static final long MAX_INLINE_REPLY_BYTES = 512 << 10;
  private static final int MAX_INLINE_ACTIONS = 512;
  private static final int MAX_JOINED_ACTIONS = 128;
  private static final int MAX_JOINED_BYTES = 64 << 10;
  private static final int ERROR_BYTES = 256;
  private static final HBaseProtos.NameBytesPair REPLY_FULL =
      Errors.toPair(ErrorCode.REPLY_FULL.exception("The reply is full."));

  /** The outcomes of writes that return nothing, by their index. Most batches have no others. */
  private static final List<ResultOrException> PLAIN_OUTCOMES =
      IntStream.range(0, MAX_INLINE_ACTIONS)
          .mapToObj(index -> outcomeOf(index, ClientProtos.Result.getDefaultInstance()))
          .toList();

  private final CallRunner runner;
  private final Dispatcher dispatcher;
  private final Deadline deadline;
  private final Call call;
  private final ClientProtos.MultiRequest request;
  private final WriteGroup writes;
  private final ClientProtos.MultiResponse.Builder response =
      ClientProtos.MultiResponse.newBuilder();

  /** For each action not yet run, in order, its part of the request's cell block. */
  private final Deque<CellBlockReader> actionCells = new ArrayDeque<>();

  private final boolean hasMutations;
  private final boolean hasEndpointCalls;

  /** The outcomes of the next actions, which are mutations that were queued to travel together. */
  private final Deque<Supplier<WriteResult>> queued = new ArrayDeque<>();

  private boolean isRelayed;
  private RegionActionResult.Builder regionResult = RegionActionResult.newBuilder();
  private long bytesInMessage;
  private int actionsRun;

  /** The actions before this one have been tried together already. */
  private int firstJoinable;

  private boolean isAbandoned;

  MultiCall(CallRunner runner, Call call, Deadline deadline) {
    this.runner = runner;
    this.dispatcher = runner.dispatcher();
    this.deadline = deadline;
    this.call = call;
    this.request = call.parse(ClientProtos.MultiRequest.parser());
    this.writes = dispatcher.startWrites();
    // Dealt out first, so that a refused action cannot leave its cells to the next.
    CellBlockReader block = call.cells();
    boolean mutates = false;
    boolean callsEndpoints = false;
    for (RegionAction region : request.getRegionActionList()) {
      for (Action action : region.getActionList()) {
        actionCells.add(block.take(action.getMutation().getAssociatedCellCount()));
        mutates |= action.hasMutation();
        callsEndpoints |= action.hasServiceCall();
      }
    }
    hasMutations = mutates;
    hasEndpointCalls = callsEndpoints;
  }

  void start(boolean mayBlock) {
    run(mayBlock && !hasEndpointCalls && !waitsForOthers());
  }

  private boolean waitsForOthers() {
    return request.getRegionActionList().stream()
        .anyMatch(
            actions -> dispatcher.waitsForOthers(Protos.bytes(actions.getRegion().getValue())));
  }

  private Executor chooseWorkers() {
    isRelayed = waitsForOthers();
    if (hasEndpointCalls) {
      return runner.executor(Workload.ENDPOINT);
    }
    return runner.executor(
        isRelayed ? Workload.RELAY : hasMutations ? Workload.WRITE : Workload.READ);
  }

  private void run(boolean mayBlock) {

    while (response.getRegionActionResultCount() < request.getRegionActionCount()) {
      RegionAction actions = request.getRegionAction(response.getRegionActionResultCount());
      Bytes region = Protos.bytes(actions.getRegion().getValue());
      boolean isAtomic = actions.getAtomic() || actions.hasCondition() || request.hasCondition();
      if (!(isAtomic
          ? runAtomically(region, actions, mayBlock)
          : runEach(region, actions, mayBlock))) {
        call.continueOn(chooseWorkers(), () -> run(true));
        return;
      }
      response.addRegionActionResult(regionResult.build());
      regionResult = RegionActionResult.newBuilder();
    }
    if (mayBlock || !hasMutations) {
      finish();
    } else {
      // The calls that arrived together all join the log's batch first, and so share one sync.
      call.continueOnNetworkThread(this::finish);
    }
  }

  private void finish() {
    writes.finish(
        failure -> {
          if (failure != null) {
            call.fail(failure);
          } else if (hasMutations) {
            call.continueOnNetworkThread(() -> call.reply(response.build()));
          } else {
            call.reply(response.build());
          }
        });
  }

  /** Returns false if an action would have had to block. */
  private boolean runEach(Bytes region, RegionAction actions, boolean mayBlock) {
    while (regionResult.getResultOrExceptionCount() < actions.getActionCount()) {
      long replyBytes = call.replyCells().size() + bytesInMessage;
      if (!mayBlock && (replyBytes > MAX_INLINE_REPLY_BYTES || actionsRun >= MAX_INLINE_ACTIONS)) {
        return false;
      }
      if (actionsRun >= firstJoinable
          && !isRelayed
          && !isAbandoned
          && replyBytes <= MAX_REPLY_BYTES
          && writeJoined(region, actions, mayBlock)) {
        continue;
      }
      Action action = actions.getAction(regionResult.getResultOrExceptionCount());
      ResultOrException outcome;
      try {
        if (queued.isEmpty() && (replyBytes > MAX_REPLY_BYTES || isAbandoned)) {
          outcome = failureOf(action, REPLY_FULL);
        } else if (isRelayed && action.hasMutation()) {
          outcome =
              counted(action.getIndex(), resultOf(nextQueued(region, actions), List.of(action)));
        } else {
          outcome = runOne(region, action, mayBlock);
        }
      } catch (BasaltException e) {
        outcome = failureOf(action, Errors.toPair(e));
        bytesInMessage += ERROR_BYTES;
      }
      if (outcome == null) {
        return false;
      }
      regionResult.addResultOrException(outcome);
      actionCells.remove();
      actionsRun++;
      // Each read has a deadline, but a batch of slow ones must not hold a worker for their sum.
      isAbandoned =
          isAbandoned || (mayBlock && !action.hasMutation() && deadline.remainingMillis() == 0);
    }
    return true;
  }

  /**
   * Makes one write of the next puts and deletes, so that they share a lock, a log record and their
   * waits for memory. Returns false, having changed nothing, if that would fail or block. They then
   * run one by one, and each gets its own outcome.
   */
  private boolean writeJoined(Bytes region, RegionAction actions, boolean mayBlock) {
    int first = regionResult.getResultOrExceptionCount();
    int count = countJoinable(actions, first);
    firstJoinable = actionsRun + count;
    if (count < 2) {
      return false;
    }
    try {
      Mutation[] mutations = new Mutation[count];
      Iterator<CellBlockReader> blocks = actionCells.iterator();
      for (int i = 0; i < count; i++) {
        mutations[i] =
            WriteMessages.toMutation(actions.getAction(first + i).getMutation(), blocks.next());
      }
      Write write = Write.of(mutations);
      Supplier<WriteResult> outcome =
          write.isSafeToRepeat()
              ? dispatcher.call(
                  new Request.WriteRows(region, write, Nonce.NONE, writes), deadline, false)
              : null;
      if (outcome == null || !outcome.get().applied()) {
        return false;
      }
    } catch (BasaltException ofSomeAction) {
      return false;
    }
    for (int i = first; i < first + count; i++) {
      regionResult.addResultOrException(
          counted(actions.getAction(i).getIndex(), ClientProtos.Result.getDefaultInstance()));
      actionCells.remove();
    }
    actionsRun += count;
    isAbandoned = mayBlock && deadline.remainingMillis() == 0;
    return true;
  }

  /**
   * Counts the puts and deletes of one durability from an action on, up to what one write takes.
   */
  private int countJoinable(RegionAction actions, int first) {
    Iterator<CellBlockReader> blocks = actionCells.iterator();
    MutationProto.Durability durability = actions.getAction(first).getMutation().getDurability();
    int limit = Math.min(MAX_JOINED_ACTIONS, actions.getActionCount() - first);
    long bytes = 0;
    for (int count = 0; count < limit; count++) {
      Action action = actions.getAction(first + count);
      MutationProto mutation = action.getMutation();
      bytes += blocks.next().remainingBytes() + (long) mutation.getRow().size();
      if (action.hasGet()
          || action.hasServiceCall()
          || !WriteMessages.isPutOrDelete(mutation)
          || mutation.getDurability() != durability
          || bytes > MAX_JOINED_BYTES) {
        return count;
      }
    }
    return limit;
  }

  /** Returns the outcome of the next action, which goes on with the mutations that follow it. */
  private WriteResult nextQueued(Bytes region, RegionAction actions) {
    if (queued.isEmpty()) {
      Iterator<CellBlockReader> blocks = actionCells.iterator();
      actions.getActionList().stream()
          .skip(regionResult.getResultOrExceptionCount())
          .takeWhile(Action::hasMutation)
          .forEachOrdered(action -> queued.add(queue(region, action.getMutation(), blocks.next())));
    }
    return queued.remove().get();
  }

  private Supplier<WriteResult> queue(Bytes region, MutationProto mutation, CellBlockReader block) {
    try {
      return dispatcher.queue(
          new Request.WriteRows(
              region,
              Write.of(WriteMessages.toMutation(mutation, block)),
              new Nonce(request.getNonceGroup(), mutation.getNonce()),
              writes),
          deadline);
    } catch (BasaltException malformed) {
      return () -> {
        throw malformed;
      };
    }
  }

  /** Returns null if the action would have had to block. */
  private @Nullable ResultOrException runOne(Bytes region, Action action, boolean mayBlock) {
    if (action.hasGet()) {
      GetRequest get = GetRequest.of(region, action.getGet());
      Found found = Results.read(dispatcher, get, call.replyCells(), deadline, mayBlock);
      return found == null ? null : counted(action.getIndex(), Results.describe(found, get, call));
    }
    if (action.hasServiceCall()) {
      return mayBlock ? callEndpoint(region, action) : null;
    }
    List<Action> alone = List.of(action);
    WriteResult result = write(region, alone, List.of(), mayBlock);
    return result == null ? null : counted(action.getIndex(), resultOf(result, alone));
  }

  private ResultOrException callEndpoint(Bytes region, Action action) {
    return ResultOrException.newBuilder()
        .setIndex(action.getIndex())
        .setServiceResult(
            ClientProtos.CoprocessorServiceResult.newBuilder()
                .setValue(
                    Endpoints.respond(
                        dispatcher,
                        Endpoints.toRequest(region, action.getServiceCall()),
                        deadline)))
        .build();
  }

  private boolean runAtomically(Bytes region, RegionAction actions, boolean mayBlock) {
    try {
      ClientProtos.Condition condition =
          actions.hasCondition() ? actions.getCondition() : request.getCondition();
      WriteResult result =
          write(
              region,
              actions.getActionList(),
              actions.hasCondition() || request.hasCondition()
                  ? List.of(WriteMessages.toCondition(condition))
                  : List.of(),
              mayBlock);
      if (result == null) {
        return false;
      }
      for (int i = 0; i < actions.getActionCount(); i++) {
        // Table.mutateRow numbers no action, yet looks each result up by its position.
        Action action = actions.getAction(i);
        int index = action.hasIndex() ? action.getIndex() : i;
        if (request.hasCondition()) {
          // These clients look at whether it was processed only if there is no result.
          regionResult.addResultOrException(ResultOrException.newBuilder().setIndex(index));
        } else {
          regionResult.addResultOrException(
              counted(
                  index,
                  i == 0
                      ? resultOf(result, actions.getActionList())
                      : ClientProtos.Result.getDefaultInstance()));
        }
      }
      regionResult.setProcessed(result.applied());
      response.setProcessed(result.applied());
    } catch (BasaltException e) {
      regionResult.setException(Errors.toPair(e));
    }
    actions.getActionList().forEach(action -> actionCells.remove());
    return true;
  }

  private @Nullable WriteResult write(
      Bytes region, List<Action> actions, List<Condition> conditions, boolean mayBlock) {
    List<Mutation> mutations = new ArrayList<>(actions.size());
    Iterator<CellBlockReader> blocks = actionCells.iterator();
    long nonce = 0;
    for (Action action : actions) {
      if (!action.hasMutation()) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "Action %d should be a mutation.", action.getIndex());
      }
      mutations.add(WriteMessages.toMutation(action.getMutation(), blocks.next()));
      nonce = action.getMutation().hasNonce() ? action.getMutation().getNonce() : nonce;
    }
    Supplier<WriteResult> outcome =
        runner.write(
            call,
            new Request.WriteRows(
                region,
                WriteMessages.toWrite(mutations, conditions),
                new Nonce(request.getNonceGroup(), nonce),
                writes),
            deadline,
            mayBlock);
    return outcome == null ? null : outcome.get();
  }

  private static ClientProtos.Result resultOf(WriteResult result, List<Action> actions) {
    boolean isWanted =
        !result.cells().isEmpty()
            && actions.stream()
                .allMatch(action -> WriteMessages.wantsResults(action.getMutation()));
    return isWanted
        ? Results.inline(result.cells()).build()
        : ClientProtos.Result.getDefaultInstance();
  }

  private ResultOrException counted(int index, ClientProtos.Result result) {
    int bytes = result.getSerializedSize();
    bytesInMessage += bytes;
    return bytes == 0 && index >= 0 && index < PLAIN_OUTCOMES.size()
        ? PLAIN_OUTCOMES.get(index)
        : outcomeOf(index, result);
  }

  private static ResultOrException outcomeOf(int index, ClientProtos.Result result) {
    return ResultOrException.newBuilder().setIndex(index).setResult(result).build();
  }

  private static ResultOrException failureOf(Action action, HBaseProtos.NameBytesPair error) {
    return ResultOrException.newBuilder().setIndex(action.getIndex()).setException(error).build();
  }
}

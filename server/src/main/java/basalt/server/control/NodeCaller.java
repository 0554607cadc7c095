package basalt.server.control;

import basalt.api.ErrorCode;
import basalt.api.admin.ServerName;
import basalt.runtime.Lane;
import basalt.runtime.Scheduler;
import basalt.server.coordination.Coordinator;
import basalt.server.node.NodeLink;
import basalt.server.node.Peers;
import basalt.server.node.RemoteNode;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Makes calls to nodes side by side. A call fails as soon as its node is dead, so a node that hangs
 * holds nothing up for longer than its session. Safe for many threads.
 */
final class NodeCaller implements AutoCloseable {
  private static final int MAX_THREADS = 1024;

  private record Call(ServerName node, CompletableFuture<?> answer) {}

  private final Coordinator coordinator;
  private final NodeLink own;
  private final Peers peers;
  private final Set<Call> pending = ConcurrentHashMap.newKeySet();
  private final Lane threads;
  private volatile Set<ServerName> live;

  NodeCaller(Scheduler scheduler, Coordinator coordinator, NodeLink own, Peers peers) {
    threads = scheduler.growingLane("link", MAX_THREADS);
    this.coordinator = coordinator;
    this.own = own;
    this.peers = peers;
    live = Set.copyOf(coordinator.nodes());
  }

  <T> CompletableFuture<T> ask(ServerName node, Function<NodeLink, T> call) {
    return start(
        node,
        () -> call.apply(node.equals(coordinator.self()) ? own : new RemoteNode(peers, node)));
  }

  CompletableFuture<Boolean> tell(ServerName node, Consumer<NodeLink> call) {
    return ask(
        node,
        link -> {
          call.accept(link);
          return true;
        });
  }

  /** Returns the answers of those live nodes that give one. */
  <T> Map<ServerName, T> askAll(Function<NodeLink, T> call) {
    Map<ServerName, CompletableFuture<Optional<T>>> calls = new LinkedHashMap<>();
    for (ServerName node : coordinator.nodes()) {
      calls.put(node, ask(node, call).handle((answer, failure) -> Optional.ofNullable(answer)));
    }
    Map<ServerName, T> answers = new LinkedHashMap<>();
    calls.forEach((node, answer) -> answer.join().ifPresent(value -> answers.put(node, value)));
    return answers;
  }

  /** The same for a call that this node answers from memory. Alone, it needs no other thread. */
  <T> Collection<T> askAllAtOnce(Function<NodeLink, T> call) {
    return coordinator.nodes().equals(List.of(coordinator.self()))
        ? List.of(call.apply(own))
        : askAll(call).values();
  }

  /** Has another node, as master, move all regions off this one. */
  CompletableFuture<Boolean> askForRelief(ServerName master) {
    return start(
        master,
        () -> {
          new RemoteNode(peers, master).relieve(coordinator.self());
          return true;
        });
  }

  private <T> CompletableFuture<T> start(ServerName node, Supplier<T> work) {
    CompletableFuture<T> answer = new CompletableFuture<>();
    Call call = new Call(node, answer);
    pending.add(call);
    if (isDead(node)) {
      abort(call);
      return answer;
    }
    try {
      threads.execute(
          () -> {
            try {
              answer.complete(work.get());
            } catch (RuntimeException | Error e) {
              answer.completeExceptionally(e);
            }
            // Only once it is answered, or closing could not end the wait for it.
            pending.remove(call);
          });
    } catch (RejectedExecutionException e) {
      abort(call);
    }
    return answer;
  }

  synchronized void nodesChanged() {
    live = Set.copyOf(coordinator.nodes());
    pending.stream().filter(call -> isDead(call.node())).forEach(this::abort);
  }

  /** The set is quicker, but may not have a node that has only just joined. */
  private boolean isDead(ServerName node) {
    return !live.contains(node) && !coordinator.nodes().contains(node);
  }

  private void abort(Call call) {
    pending.remove(call);
    call.answer()
        .completeExceptionally(
            ErrorCode.UNAVAILABLE.exception("Node %s is out of reach.", call.node()));
  }

  @Override
  public void close() {
    threads.close();
    pending.forEach(this::abort);
  }
}

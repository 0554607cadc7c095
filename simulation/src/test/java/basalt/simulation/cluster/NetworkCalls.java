package basalt.simulation.cluster;

import static java.util.concurrent.CompletableFuture.completedFuture;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Nonce;
import basalt.api.admin.Admin;
import basalt.api.admin.ServerName;
import basalt.api.replication.Replication;
import basalt.client.Basalt;
import basalt.runtime.NodeRuntime;
import basalt.server.Node;
import basalt.server.node.Peers;
import basalt.server.replication.Site;
import basalt.wire.client.ClientRuntime;
import basalt.wire.client.RegionRoute;
import basalt.wire.client.Transport;
import basalt.wire.request.Deadline;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * A host's calls to nodes, over the {@link Network}. Requests travel as objects, and arrive at the
 * node's in-process transport. So HBase's RPC is not part of the simulation.
 */
final class NetworkCalls implements Peers {
  private static final Duration LOOKUP_TIMEOUT = Duration.ofSeconds(5);

  private final SimulatedCluster cluster;
  private final String host;
  private final ClientRuntime runtime;

  /** It is kept until a call fails, so that a former master gets calls too. */
  private Machine master;

  NetworkCalls(SimulatedCluster cluster, String host, NodeRuntime runtime) {
    this.runtime = ClientRuntime.of(runtime);
    this.cluster = cluster;
    this.host = host;
  }

  @Override
  public Bytes call(ServerName name, String method, Bytes request, Duration timeout) {
    return BasaltException.await(
        cluster.network.call(
            host,
            cluster.machineAt(name.address()),
            timeout,
            node -> completedFuture(node.peerMethods().get(method).apply(request))));
  }

  @Override
  public Transport connect() {
    return proxy(
        Transport.class,
        (self, method, arguments) -> {
          if (arguments == null) {
            return method.getName().equals("close") ? null : runtime;
          }
          return arguments[0] instanceof Transport.Retrier retrier
              ? onMaster(Admin.class, Node::admin, retrier)
              : forward(method, arguments);
        });
  }

  /** Sends a call to the node that its route names, or with none to the master. */
  private CompletableFuture<Object> forward(Method method, Object[] arguments) {
    Function<Node, CompletableFuture<Object>> handler =
        node ->
            invoke(method, node.transport(), arguments) instanceof CompletableFuture<?> answer
                ? answer.thenApply(Object.class::cast)
                : completedFuture(null);
    Object last = arguments[arguments.length - 1];
    Deadline deadline =
        last instanceof Deadline given ? given : runtime.deadlineAfter(LOOKUP_TIMEOUT);
    Object target =
        arguments[0] instanceof List<?> batch
            ? ((Transport.Routed<?>) batch.get(0)).route()
            : arguments[0];
    return target instanceof RegionRoute route
        ? cluster.network.call(host, cluster.machineAt(route.address()), left(deadline), handler)
        : askMaster(deadline.within(LOOKUP_TIMEOUT), handler);
  }

  /** Returns the cluster as a node of another one reaches it. */
  Site site() {
    Database database = Basalt.over(connect());
    return new Site() {
      @Override
      public Database database() {
        return database;
      }

      @Override
      public Identity identify() {
        String id =
            BasaltException.await(
                askMaster(
                    runtime.deadlineAfter(LOOKUP_TIMEOUT),
                    node -> completedFuture(node.clusterId())));
        return new Identity(UUID.fromString(id), true);
      }

      @Override
      public void close() {
        database.close();
      }
    };
  }

  private <T> T onMaster(Class<T> type, Function<Node, T> target, Transport.Retrier retrier) {
    return proxy(
        type,
        (self, method, arguments) -> {
          if (method.getReturnType() == Replication.class) {
            return onMaster(Replication.class, node -> node.admin().replication(), retrier);
          }
          if (method.isDefault()) {
            return InvocationHandler.invokeDefault(self, method, arguments);
          }
          Nonce nonce = new Nonce(1, cluster.scheduler.random().nextLong() | 1);
          Function<Node, CompletableFuture<Object>> handler =
              node -> {
                if (method.getReturnType() != void.class) {
                  return completedFuture(invoke(method, target.apply(node), arguments));
                }
                node.admin().once(nonce, () -> invoke(method, target.apply(node), arguments));
                return completedFuture(null);
              };
          return retrier.run(deadline -> askMaster(deadline, handler));
        });
  }

  private <T> CompletableFuture<T> askMaster(
      Deadline deadline, Function<Node, CompletableFuture<T>> handler) {
    if (master == null) {
      master = cluster.master();
    }
    return cluster
        .network
        .call(host, master, left(deadline), handler)
        .whenComplete(
            (answer, failure) -> {
              if (failure != null) {
                master = null;
              }
            });
  }

  private static Duration left(Deadline deadline) {
    return Duration.ofMillis(deadline.remainingMillis());
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private static Object invoke(Method method, Object target, Object[] arguments) {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw BasaltException.from(e.getCause());
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}

package basalt.server.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.Mutation;
import basalt.api.RegionInfo;
import basalt.api.Write;
import basalt.api.admin.Admin;
import basalt.api.admin.ServerName;
import basalt.runtime.NodeRuntime;
import basalt.runtime.Randomness;
import basalt.server.Node;
import basalt.server.coordination.Coordinator;
import basalt.server.node.Peers;
import basalt.server.settings.Settings;
import basalt.storage.io.ForgetfulDisk;
import basalt.storage.io.ManualClock;
import basalt.wire.client.RegionRoute;
import basalt.wire.client.Transport;
import basalt.wire.request.Request;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Nodes in one process on one shared disk. The test decides who is alive. */
final class TestCluster implements AutoCloseable {
  /** A node, and its coordinator. */
  final class Member implements Coordinator {
    final ServerName name = new ServerName("host" + all.size(), 1, 1);
    final CompletableFuture<Map<String, UnaryOperator<Bytes>>> methods = new CompletableFuture<>();
    volatile Node node;

    /** False for a node that wakes from a pause, and has yet to look at its clock. */
    volatile boolean checksLease = true;

    volatile List<ServerName> view = List.of();
    private volatile Runnable listener = () -> {};

    @Override
    public ServerName self() {
      return name;
    }

    @Override
    public ServerName master() {
      return view.get(0);
    }

    @Override
    public List<ServerName> nodes() {
      return view;
    }

    @Override
    public String clusterId() {
      return "cluster";
    }

    @Override
    public void checkLease() {
      if (checksLease && !live.contains(this)) {
        throw ErrorCode.UNAVAILABLE.exception("The lease has run out.");
      }
    }

    @Override
    public void onChange(Runnable newListener) {
      listener = newListener;
      newListener.run();
    }

    @Override
    public void announceMaster(String clusterId) {}

    @Override
    public void close() {}

    void put(RegionInfo region, String row, String value) {
      TestNode.write(
          node,
          region,
          Write.of(Mutation.put(Bytes.of(row)).value("f", "q", Bytes.of(value)).build()));
    }

    String get(RegionInfo region, String row) {
      List<String> values = new ArrayList<>();
      TestNode.call(
          node,
          new Request.GetRow(
              region.name(),
              Get.of(Bytes.of(row)),
              cell -> values.add(cell.toCell().value().toText())));
      return String.join(",", values);
    }
  }

  final ForgetfulDisk disk = new ForgetfulDisk(1).shared();
  final List<Member> live = new CopyOnWriteArrayList<>();
  private final List<Member> all = new CopyOnWriteArrayList<>();
  final ManualClock clock = new ManualClock();

  Member start() throws IOException {
    Member member = new Member();
    all.add(member);
    live.add(member);
    tellOfChange();
    member.node =
        Node.open(
            disk,
            NodeRuntime.of(clock, Randomness.SYSTEM),
            Settings.of(Map.of("log.segment.size", "16kb")),
            member,
            new Peers() {
              @Override
              public Bytes call(ServerName node, String method, Bytes request, Duration timeout) {
                return member(node).methods.join().get(method).apply(request);
              }

              @Override
              public Transport connect() {
                return client();
              }
            });
    member.methods.complete(member.node.peerMethods());
    await(member.node.regions().enlisted()::isDone);
    return member;
  }

  /** Passes each call to the node that its route names, or with none to the master. */
  Transport client() {
    return proxy(
        Transport.class,
        (self, method, arguments) -> {
          Object first = arguments == null ? null : arguments[0];
          if (first instanceof Transport.Retrier) {
            return proxy(Admin.class, (admin, change, values) -> change.invoke(admin(), values));
          }
          Object target =
              first instanceof List<?> batch ? ((Transport.Routed<?>) batch.get(0)).route() : first;
          Member member =
              target instanceof RegionRoute route
                  ? all.stream()
                      .filter(one -> one.name.address().equals(route.address()))
                      .findFirst()
                      .orElseThrow()
                  : live.get(0);
          if (member.node == null) {
            throw ErrorCode.UNAVAILABLE.exception("The node is starting.");
          }
          return method.invoke(member.node.transport(), arguments);
        });
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    InvocationHandler unwrapping =
        (self, method, arguments) -> {
          try {
            return handler.invoke(self, method, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return type.cast(
        Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, unwrapping));
  }

  /** Ends a node's session. It goes on running with the view that it had, as after a long pause. */
  void expire(Member member) {
    live.remove(member);
    tellOfChange();
  }

  private void tellOfChange() {
    List<ServerName> names = live.stream().map(member -> member.name).toList();
    live.forEach(member -> member.view = names);
    live.forEach(member -> member.listener.run());
  }

  Member member(ServerName name) {
    return all.stream().filter(member -> member.name.equals(name)).findFirst().orElseThrow();
  }

  /** Waits for a master. */
  Master admin() {
    Master master = live.get(0).node.admin();
    retried(master::tables);
    return master;
  }

  Member ownerOf(RegionInfo region) {
    return member(admin().findRegion(region.name()).orElseThrow().server());
  }

  /** Tries as a client would, until the failure is final or the test times out. */
  static <T> T retried(Supplier<T> attempt) {
    while (true) {
      try {
        return attempt.get();
      } catch (BasaltException e) {
        if (!e.code().isRetriable() || Thread.interrupted()) {
          throw e;
        }
        Thread.yield();
      }
    }
  }

  static void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      assertThat(Thread.interrupted()).as("timed out").isFalse();
      Thread.yield();
    }
  }

  @Override
  public void close() {
    for (Member member : all) {
      Throwable failure = catchThrowable(member.node::close);
      assertThat(failure == null || !live.contains(member))
          .as("only a fenced node may fail to stop: %s", failure)
          .isTrue();
    }
  }
}

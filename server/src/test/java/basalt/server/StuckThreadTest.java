package basalt.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.Bytes;
import basalt.api.Condition;
import basalt.api.Durability;
import basalt.api.Mutation;
import basalt.api.Table;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.runtime.NodeRuntime;
import basalt.server.coordination.LocalCoordinator;
import basalt.server.settings.Settings;
import basalt.storage.io.Disk;
import basalt.storage.io.ForgetfulDisk;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What goes on, and what stops, when one of a node's threads is held up or dies. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StuckThreadTest {
  private static final TableSchema SCHEMA = TableSchema.of("t", FamilySchema.of("f"));
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final ForgetfulDisk disk = new ForgetfulDisk(1);
  private final CountDownLatch isHeld = new CountDownLatch(1);
  private final CompletableFuture<Boolean> released = new CompletableFuture<>();

  /** Is given the thread's name and the method's before each call on the disk or a file. */
  private volatile BiConsumer<String, String> beforeCall = (thread, method) -> {};

  @Test
  void deathOfTheLogsThreadFailsCallsAndLosesNothingAcknowledged() throws IOException {
    Node node = open(watched(Disk.class, disk));
    Table table = createTable(node);
    table.write(put("kept"));
    beforeCall =
        (thread, method) -> {
          if (thread.startsWith("basalt-log-1") && method.equals("sync")) {
            throw new OutOfMemoryError("of the host");
          }
        };

    assertThat(table.writeAsync(Write.of(put("pending").build())))
        .failsWithin(PATIENCE)
        .withThrowableThat()
        .withMessageContaining("has stopped after java.lang.OutOfMemoryError: of the host");
    assertThatThrownBy(() -> table.write(put("later"))).hasMessageContaining("has stopped");
    assertThatThrownBy(() -> table.get(Bytes.of("kept"))).hasMessageContaining("has stopped");
    assertThat(node.isReady()).isFalse();
    assertThat(CompletableFuture.runAsync(node::close)).succeedsWithin(PATIENCE);

    try (Node again = open(disk.reboot())) {
      assertThat(again.database().table(SCHEMA.name()).get(Bytes.of("kept")).cells()).hasSize(1);
    }
  }

  @Test
  void conditionThatWaitsForTheDiskHoldsUpNoOtherWrite() throws Exception {
    try (Node node = open(disk)) {
      createTable(node).write(put("cold"));
    }
    try (Node node = open(watched(Disk.class, disk))) {
      Table table = node.database().table(SCHEMA.name());
      Write conditional =
          new Write(
              List.of(Mutation.delete(Bytes.of("cold")).build()),
              List.of(Condition.isEqual(Bytes.of("cold"), "f", "q", Bytes.of("v"))));
      FutureTask<WriteResult> checking = new FutureTask<>(() -> table.write(conditional));
      hold("", "read");
      new Thread(checking).start();
      isHeld.await();

      try {
        assertThat(
                CompletableFuture.supplyAsync(
                    () ->
                        table.write(Mutation.put(Bytes.of("cold")).value("f", "q", Bytes.of("w")))))
            .succeedsWithin(PATIENCE);
      } finally {
        released.complete(true);
      }
      assertThat(checking.get()).isEqualTo(WriteResult.NOT_APPLIED);
    }
  }

  @Test
  void stuckHousekeepingDoesNotDelayTheSyncOfAsyncWrites() throws Exception {
    try (Node node = open(watched(Disk.class, disk))) {
      Table table = createTable(node);
      hold("basalt-housekeeping", "freeBytes");
      try {
        isHeld.await();
        CompletableFuture<Boolean> synced = new CompletableFuture<>();
        beforeCall =
            (thread, method) -> {
              if (thread.startsWith("basalt-log-1") && method.equals("sync")) {
                synced.complete(true);
              }
            };

        table.write(put("r").durability(Durability.ASYNC_WAL));

        assertThat(synced).succeedsWithin(PATIENCE);
      } finally {
        released.complete(true);
      }
    }
  }

  private void hold(String heldThread, String heldMethod) {
    beforeCall =
        (thread, method) -> {
          if (thread.startsWith(heldThread) && method.equals(heldMethod)) {
            isHeld.countDown();
            released.join();
          }
        };
  }

  private <T> T watched(Class<T> type, Object target) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              beforeCall.accept(Thread.currentThread().getName(), method.getName());
              try {
                Object result = method.invoke(target, arguments);
                Class<?> returned = method.getReturnType();
                return returned == Disk.Writer.class || returned == Disk.Reader.class
                    ? watched(returned, result)
                    : result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }

  private static Node open(Disk disk) throws IOException {
    NodeRuntime runtime = NodeRuntime.system();
    return Node.open(disk, runtime, Settings.DEFAULTS, LocalCoordinator.withoutNetwork(runtime));
  }

  private static Table createTable(Node node) {
    node.admin().createTable(SCHEMA, List.of());
    return node.database().table(SCHEMA.name());
  }

  private static Mutation.Builder put(String row) {
    return Mutation.put(Bytes.of(row)).value("f", "q", Bytes.of("v"));
  }
}

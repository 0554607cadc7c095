package basalt.storage;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.admin.NodeStatus.Task;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.runtime.NodeRuntime;
import basalt.runtime.Randomness;
import basalt.storage.io.Disk;
import basalt.storage.io.ForgetfulDisk;
import basalt.storage.layout.RegionSpec;
import basalt.storage.layout.StorageSettings;
import basalt.storage.region.Region;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TasksTest {
  private final List<Task> seen = new ArrayList<>();
  private Engine engine;

  /** Notes the running tasks at every use of the disk. */
  private <T> T watched(Class<T> type, Object target) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              if (engine != null) {
                seen.addAll(engine.tasks().list());
              }
              Object result;
              try {
                result = method.invoke(target, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
              return method.getReturnType() == Disk.Writer.class
                  ? watched(Disk.Writer.class, result)
                  : result;
            }));
  }

  @Test
  void recoveriesFlushesAndCompactionsShowTheirProgress() throws IOException {
    TestTable table =
        new TestTable(
            1,
            new ForgetfulDisk(1),
            new StorageSettings(
                64 << 20, 32 << 20, 1 << 20, 64 << 20, 256 << 10, 1 << 20, 1 << 20, 0),
            TableSchema.of("t", FamilySchema.of("f")));
    IntStream.range(0, 400).forEach(row -> table.put("row" + row, "f", "q", "v".repeat(10_000)));
    RegionSpec last = table.regionOf(Bytes.of("row")).spec();
    ManualWorkers workers = new ManualWorkers(1);

    engine =
        Engine.open(
            watched(Disk.class, table.disk.reboot()),
            NodeRuntime.of(table.clock, Randomness.SYSTEM),
            table.engine.settings(),
            "log/next",
            () -> {},
            workers);
    engine.host(
        List.of(new RegionSpec(last.info(), last.epoch() + 1, last.schema(), last.familyIds())),
        spec -> List.of("log/0"));
    Region region = engine.region(last.info().id());
    workers.runUntil(region.flush()::isDone);
    workers.runUntil(region.compact(null, true)::isDone);

    for (Task.Kind kind : List.of(Task.Kind.RECOVERY, Task.Kind.FLUSH, Task.Kind.COMPACTION)) {
      assertThat(seen.stream().filter(task -> task.kind() == kind).map(Task::progress).toList())
          .as("%s", kind)
          .isSorted()
          .startsWith(0.0)
          .anyMatch(progress -> progress > 0.2 && progress < 0.8);
    }
    assertThat(engine.tasks().list()).isEmpty();
  }
}

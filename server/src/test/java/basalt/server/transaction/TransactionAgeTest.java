package basalt.server.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.Transaction;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.client.Basalt;
import basalt.runtime.Clock;
import basalt.server.FolderEmbedder;
import basalt.wire.client.ClientRuntime;
import basalt.wire.client.Transport;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TransactionAgeTest {
  private static final Bytes ROW = Bytes.of("r");

  private final AtomicLong skippedNanos = new AtomicLong();

  @Test
  void oneThatIsIdleOrTooOldWritesNothing(@TempDir Path folder) {
    try (Database database = Basalt.over(withOwnClock(new FolderEmbedder().open(folder)))) {
      database.admin().createTable(TableSchema.of("t", FamilySchema.of("f")), List.of());
      Transaction idle = database.begin();
      Transaction busy = database.begin();
      Transaction reader = database.begin();
      Stream.of(idle, busy)
          .forEach(each -> each.table("t").write(Mutation.put(ROW).value("f", "q", ROW)));
      Duration step = Transaction.MAX_IDLE.dividedBy(2);
      for (long left = Transaction.MAX_AGE.dividedBy(step) - 1; left > 0; left--) {
        skippedNanos.addAndGet(step.toNanos());
        busy.table("t").get(ROW);
      }
      OpenDatabase.assertFails(ErrorCode.TOO_OLD, idle::commit);
      skippedNanos.addAndGet(step.toNanos());
      OpenDatabase.assertFails(ErrorCode.TOO_OLD, busy::commit);
      reader.commit();
      assertThat(database.table("t").get(ROW).isEmpty()).isTrue();
    }
  }

  private Transport withOwnClock(Transport transport) {
    Clock clock =
        new Clock() {
          @Override
          public long millis() {
            return System.currentTimeMillis();
          }

          @Override
          public long nanos() {
            return System.nanoTime() + skippedNanos.get();
          }
        };
    ClientRuntime usual = transport.runtime();
    ClientRuntime runtime =
        new ClientRuntime(
            clock, usual.random(), usual.steps(), usual.callbacks(), usual.growingRows());
    return (Transport)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Transport.class},
            (proxy, method, arguments) ->
                method.getName().equals("runtime") ? runtime : method.invoke(transport, arguments));
  }
}

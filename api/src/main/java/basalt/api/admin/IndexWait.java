package basalt.api.admin;

import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.index.IndexDefinition;
import basalt.runtime.Clock;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Waits for the build of an index. */
public final class IndexWait {
  private IndexWait() {}

  /** Waits until an index is ready, and returns it. See {@link Admin#awaitIndex}. */
  public static IndexDefinition untilReady(
      Admin admin, TableName table, String name, Duration timeout) {
    long startNanos = Clock.SYSTEM.nanos();
    while (true) {
      TableStatus status = admin.table(table);
      IndexDefinition index = IndexDefinition.named(status.schema(), name);
      IndexDefinition.Build build = index.build();
      if (build == null) {
        return index;
      }
      status.requireEnabled();
      if (!build.obstacle().isEmpty()) {
        ErrorCode code =
            build.obstacle().startsWith(IndexDefinition.Build.DUPLICATE)
                ? ErrorCode.DUPLICATE_KEY
                : ErrorCode.CONSTRAINT_VIOLATED;
        throw code.exception(
            "Index %s of table %s cannot be built. %s", name, table, build.obstacle());
      }
      Duration waited = Duration.ofNanos(Clock.SYSTEM.nanos() - startNanos);
      if (waited.compareTo(timeout) >= 0 || Thread.currentThread().isInterrupted()) {
        throw ErrorCode.DEADLINE_EXCEEDED.exception(
            "Index %s of table %s is still being built: %.0f%% is done.",
            name, table, 100 * build.progress());
      }
      Clock.SYSTEM.pause(TimeUnit.MILLISECONDS.toNanos(Math.min(200, 1 + waited.toMillis() / 8)));
    }
  }
}

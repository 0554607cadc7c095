package basalt.kafka;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.runtime.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;

/** Sends the changes of its {@link Share}. It outlasts a database that is away for a while. */
public final class BasaltSourceTask extends SourceTask {
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

  private Map<String, String> settings = Map.of();

  /** Opened at the first poll, since Connect does not repeat a start that fails. */
  private volatile @Nullable ShareReader reader;

  static boolean mayPass(BasaltException failure) {
    return failure.code().isRetriable()
        || failure.code() == ErrorCode.DEADLINE_EXCEEDED
        || failure.code() == ErrorCode.TABLE_NOT_ENABLED;
  }

  @Override
  public String version() {
    return new BasaltSourceConnector().version();
  }

  @Override
  public void start(Map<String, String> given) {
    settings = given;
  }

  @Override
  public @Nullable List<SourceRecord> poll() {
    try {
      ShareReader open = reader;
      if (open == null) {
        open =
            new ShareReader(
                new ConnectorConfig(settings), Share.of(settings), context.offsetStorageReader());
        reader = open;
      }
      List<SourceRecord> records = open.poll();
      return records.isEmpty() ? null : records;
    } catch (BasaltException e) {
      if (!mayPass(e)) {
        throw new ConnectException(e.getMessage(), e);
      }
      Clock.SYSTEM.pause(RETRY_PAUSE.toNanos());
      throw new RetriableException(e.getMessage(), e);
    }
  }

  @Override
  public void stop() {
    ShareReader open = reader;
    if (open != null) {
      open.close();
    }
  }
}

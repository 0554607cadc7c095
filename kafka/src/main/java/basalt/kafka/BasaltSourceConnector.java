package basalt.kafka;

import basalt.api.BasaltException;
import basalt.api.ChangePosition;
import basalt.api.Database;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.apache.kafka.connect.source.SourceConnector;

/** Sends a table's changes to a Kafka topic. Its tasks share the table's regions. */
public final class BasaltSourceConnector extends SourceConnector {
  private Map<String, String> settings = Map.of();

  @Override
  public String version() {
    return Objects.requireNonNullElse(
        BasaltSourceConnector.class.getPackage().getImplementationVersion(), "unknown");
  }

  @Override
  public ConfigDef config() {
    return ConnectorConfig.DEFINITION;
  }

  @Override
  public Class<? extends Task> taskClass() {
    return BasaltSourceTask.class;
  }

  @Override
  public ExactlyOnceSupport exactlyOnceSupport(Map<String, String> given) {
    return ExactlyOnceSupport.SUPPORTED;
  }

  @Override
  public void start(Map<String, String> given) {
    settings = new HashMap<>(given);
    try {
      locate();
    } catch (BasaltException e) {
      // Connect shows a failure here in the status, but does not try again as it does for tasks.
      if (!BasaltSourceTask.mayPass(e)) {
        throw new ConnectException(e.getMessage(), e);
      }
    }
  }

  @Override
  public List<Map<String, String>> taskConfigs(int maxTasks) {
    ChangePosition start = locate();
    int tasks = start.divide(Math.min(maxTasks, Offsets.MAX_TASKS)).size();
    return IntStream.range(0, tasks)
        .mapToObj(task -> new Share(start, task, tasks).addTo(settings))
        .toList();
  }

  private ChangePosition locate() {
    ConnectorConfig config = new ConnectorConfig(settings);
    try (Database database = config.connect()) {
      return database.table(config.table()).changePosition().at(config.since());
    }
  }

  @Override
  public void stop() {}
}

package basalt.kafka;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.TableName;
import basalt.client.Basalt;
import basalt.wire.security.Login;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Consumer;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigException;

/** A connector's settings. */
final class ConnectorConfig extends AbstractConfig {
  private static final String PREFIX = "basalt.";
  private static final String SERVERS = PREFIX + "servers";
  private static final String TABLE = PREFIX + "table";
  private static final String SINCE = PREFIX + "since";
  private static final String TOPIC = "topic";
  private static final String HEARTBEAT_TOPIC = "heartbeat.topic";
  private static final String HEARTBEAT_MILLIS = "heartbeat.interval.ms";

  static final ConfigDef DEFINITION =
      new ConfigDef()
          .define(
              SERVERS,
              ConfigDef.Type.LIST,
              ConfigDef.NO_DEFAULT_VALUE,
              Importance.HIGH,
              "The RPC ports of one or more nodes, as HOST:PORT.")
          .define(
              TABLE,
              ConfigDef.Type.STRING,
              ConfigDef.NO_DEFAULT_VALUE,
              parsedBy(TableName::of, "a table's name"),
              Importance.HIGH,
              "The table, which needs a CHANGE_RETENTION.")
          // Were it "now" by default, a crash before the first offset is saved would leave a gap.
          .define(
              SINCE,
              ConfigDef.Type.STRING,
              ConfigDef.NO_DEFAULT_VALUE,
              parsedBy(OffsetDateTime::parse, "a time such as 2026-01-31T08:00Z"),
              Importance.HIGH,
              "The time of the first changes, while there are no offsets.")
          .define(
              TOPIC,
              ConfigDef.Type.STRING,
              "",
              Importance.MEDIUM,
              "By default the table's name, with a dot for its colon.")
          .define(
              HEARTBEAT_TOPIC,
              ConfigDef.Type.STRING,
              "basalt-heartbeats",
              new ConfigDef.NonEmptyString(),
              Importance.LOW,
              "Where each task says how far it has got.")
          .define(
              HEARTBEAT_MILLIS,
              ConfigDef.Type.INT,
              10_000,
              ConfigDef.Range.atLeast(100),
              Importance.LOW,
              "How often it does.")
          .define(
              PREFIX + "login",
              ConfigDef.Type.STRING,
              "",
              Importance.MEDIUM,
              "A login file, for a server with TLS.")
          .define(
              PREFIX + "password", ConfigDef.Type.PASSWORD, "", Importance.LOW, "With basalt.user.")
          .define(
              PREFIX + "token",
              ConfigDef.Type.PASSWORD,
              "",
              Importance.LOW,
              "In place of a password.");

  ConnectorConfig(Map<String, String> given) {
    super(DEFINITION, given, false);
  }

  private static ConfigDef.Validator parsedBy(Consumer<String> parser, String expected) {
    return ConfigDef.LambdaValidator.with(
        (name, value) -> {
          try {
            parser.accept(Objects.toString(value, ""));
          } catch (BasaltException | DateTimeParseException e) {
            throw new ConfigException(name, value, "It is not " + expected + ".");
          }
        },
        () -> expected);
  }

  /** Every key of a {@link Login} may be given, behind the prefix. */
  Database connect() {
    Properties login = new Properties();
    login.putAll(originalsWithPrefix(PREFIX));
    return Basalt.connect(Login.of(login), getList(SERVERS).toArray(String[]::new));
  }

  TableName table() {
    return TableName.of(getString(TABLE));
  }

  Instant since() {
    return OffsetDateTime.parse(getString(SINCE)).toInstant();
  }

  String topic() {
    return getString(TOPIC).isEmpty() ? table().toString().replace(':', '.') : getString(TOPIC);
  }

  String heartbeatTopic() {
    return getString(HEARTBEAT_TOPIC);
  }

  Duration heartbeatInterval() {
    return Duration.ofMillis(getInt(HEARTBEAT_MILLIS));
  }
}

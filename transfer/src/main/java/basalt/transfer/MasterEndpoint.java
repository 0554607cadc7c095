package basalt.transfer;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.TableName;
import basalt.storage.io.Encoder;
import java.time.Duration;
import java.util.function.Consumer;

/** Calls the endpoints of {@code hbase:meta}, which the master serves. */
public final class MasterEndpoint {
  /** Checking a large file takes a while. */
  private static final Duration TIMEOUT = Duration.ofMinutes(30);

  private MasterEndpoint() {}

  public static Bytes call(
      Database database, String service, String method, Consumer<Encoder> request) {
    return call(database, TIMEOUT, service, method, request);
  }

  public static Bytes call(
      Database database,
      Duration timeout,
      String service,
      String method,
      Consumer<Encoder> request) {
    return BasaltException.await(
        database
            .table(TableName.META)
            .withTimeout(timeout)
            .invoke(Bytes.EMPTY, service, method, Encoder.encode(request)));
  }
}

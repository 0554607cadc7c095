package basalt.gateway.http;

import basalt.api.Database;
import java.util.Optional;

/** Who has sent a request. Each method throws an {@link HttpFailure} of 401 if nobody is proven. */
public interface Caller {
  /** Returns the database that acts as the caller, which is the only way to the data. */
  Database database();

  /** Checks another Authorization header than the request's, or with none its certificate. */
  void prove(Optional<String> authorization);
}

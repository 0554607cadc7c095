package basalt.gateway.http;

import basalt.api.BasaltException;

/** Ends a request with a status and one line that says why. */
public final class HttpFailure extends RuntimeException {
  private final int status;

  public HttpFailure(int status, String message) {
    super(message);
    this.status = status;
  }

  public static HttpFailure noSuchPage() {
    return new HttpFailure(404, "There is no such page.");
  }

  /** Classifies any failure, as HBase's REST server would. */
  public static HttpFailure from(Throwable failure) {
    if (failure instanceof HttpFailure known) {
      return known;
    }
    BasaltException cause = BasaltException.from(failure);
    int status =
        switch (cause.code()) {
          case TABLE_NOT_FOUND, FAMILY_NOT_FOUND, NAMESPACE_NOT_FOUND -> 404;
          case ACCESS_DENIED, READ_ONLY, NAMESPACE_EXISTS -> 403;
          case ROW_TOO_BIG -> 413;
          case INTERNAL, DAMAGED, COPROCESSOR_FAILED -> 500;
          case TABLE_NOT_ENABLED, DEADLINE_EXCEEDED -> 503;
          default -> cause.code().isRetriable() ? 503 : 400;
        };
    return new HttpFailure(status, cause.getMessage());
  }

  public int status() {
    return status;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}

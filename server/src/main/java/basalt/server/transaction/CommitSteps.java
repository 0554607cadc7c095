package basalt.server.transaction;

import basalt.api.Bytes;
import basalt.api.Origin;
import basalt.api.codec.UntaggedReader;
import basalt.api.codec.UntaggedWriter;
import basalt.api.transaction.CommitRequest;
import basalt.storage.transaction.CommitPoint;
import basalt.storage.transaction.Intent;
import java.time.Duration;

/** The calls by which nodes commit together. */
final class CommitSteps {
  /** Answers with the earliest {@link CommitPoint}, or with nothing if it has committed before. */
  static final String PREPARE = "Prepare";

  static final String VALIDATE = "Validate";
  static final String RESERVE = "Reserve";

  /** Answers with the number of mutations that the attempt had in the one range that is read. */
  static final String RESOLVE = "Resolve";

  /** The transaction's rows are locked meanwhile, so it is better to fail and start again. */
  static final Duration TIMEOUT = Duration.ofSeconds(3);

  private CommitSteps() {}

  /**
   * What any step takes.
   *
   * @param request with the one part that concerns the region
   */
  record Argument(long attempt, CommitPoint point, boolean isAnchored, CommitRequest request) {
    CommitRequest.Part part() {
      return request.parts().get(0);
    }

    long snapshot() {
      return request.snapshot();
    }

    Intent intent() {
      return new Intent(
          attempt,
          new Origin.Commit(request.id(), part().changes()),
          point,
          isAnchored,
          part().writes());
    }

    Bytes encode() {
      return new UntaggedWriter()
          .putLongs(attempt)
          .putBytes(point.encode())
          .putBoolean(isAnchored)
          .putBytes(request.encode())
          .toBytes();
    }

    static Argument decode(Bytes encoded) {
      return UntaggedReader.read(
          encoded,
          () -> "A step of a commit is malformed.",
          in ->
              new Argument(
                  in.getLong(),
                  CommitPoint.decode(in.getBytes()),
                  in.getBoolean(),
                  CommitRequest.decode(in.getBytes())));
    }
  }
}

package basalt.server.transaction;

import basalt.api.Bytes;
import basalt.api.Origin;
import basalt.api.codec.UntaggedReader;
import basalt.api.codec.UntaggedWriter;
import basalt.api.transaction.CommitRequest;
import basalt.storage.transaction.CommitPoint;
import basalt.storage.transaction.Intent;
import java.time.Duration;
import java.util.Collection;
import java.util.List;

/** The calls by which nodes commit together. */
final class CommitSteps {
  /** Answers with the {@link RowWrites} as the table's observers leave them. */
  static final String OBSERVE = "Observe";

  /** Keeps a batch of a large transaction, and answers with {@link Prepared}. */
  static final String STAGE = "Stage";

  /** Answers with {@link Prepared}, or with nothing if the transaction has committed before. */
  static final String PREPARE = "Prepare";

  /** Answers with the rows that may have changed in the ranges that were read of indexes. */
  static final String CHANGED_ROWS = "ChangedRows";

  static final String VALIDATE = "Validate";
  static final String RESERVE = "Reserve";

  /**
   * Answers with the number of mutations that the attempt had in the one range that is read, or
   * with nothing if it has more batches.
   */
  static final String RESOLVE = "Resolve";

  /** The transaction's rows are locked meanwhile, so it is better to fail and start again. */
  static final Duration TIMEOUT = Duration.ofSeconds(3);

  /** For steps that run users' code, or store a whole batch, and that hold up no failing commit. */
  static final Duration SLOW_TIMEOUT = Duration.ofMinutes(1);

  private static final Duration TIME_PER_MUTATION = Duration.ofMillis(1);

  private CommitSteps() {}

  /** Returns how long a step may take for so many mutations. */
  static Duration timeFor(int mutations) {
    return TIMEOUT.plus(TIME_PER_MUTATION.multipliedBy(mutations));
  }

  /**
   * What any step takes.
   *
   * @param anchor empty unless the region has it
   * @param user whom observers see as the writer
   * @param isObserved whether they have seen the writes
   * @param request with the one part that concerns the region
   */
  record Argument(
      long attempt,
      CommitPoint point,
      Bytes anchor,
      String user,
      boolean isObserved,
      CommitRequest request) {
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
          anchor,
          part().writes());
    }

    Bytes encode() {
      return new UntaggedWriter()
          .putLongs(attempt)
          .putBytes(point.encode())
          .putBytes(anchor)
          .putText(user)
          .putBoolean(isObserved)
          .putBytes(request.encode())
          .toBytes();
    }

    static Argument decode(Bytes encoded) {
      return UntaggedReader.read(
          encoded,
          CommitSteps::malformed,
          in ->
              new Argument(
                  in.getLong(),
                  CommitPoint.decode(in.getBytes()),
                  in.getBytes(),
                  in.getText(),
                  in.getBoolean(),
                  CommitRequest.decode(in.getBytes())));
    }
  }

  static Bytes encodeRows(Collection<Bytes> rows) {
    UntaggedWriter out = new UntaggedWriter();
    return out.putList(rows, out::putBytes).toBytes();
  }

  static List<Bytes> decodeRows(Bytes encoded) {
    return UntaggedReader.read(encoded, CommitSteps::malformed, in -> in.getList(in::getBytes));
  }

  private static String malformed() {
    return "A step of a commit is malformed.";
  }
}

package basalt.server.compat;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Get;
import basalt.api.Mutation;
import basalt.api.Nonce;
import basalt.api.Scan;
import basalt.api.Write;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A region behind the coprocessors that were built for HBase's server. Safe for many threads. */
public interface AdaptedRegion {

  /**
   * A scan as the observers have left it.
   *
   * @param rows null if no code of theirs needs to see the rows, so that the scan can be read like
   *     any other. They run users' code on the thread that asks for a batch.
   */
  record AdaptedScan(Scan scan, @Nullable RowBatches rows) {}

  List<Cell> get(Get get, Caller caller);

  boolean exists(Get get, Caller caller);

  AdaptedScan scan(Scan scan, Caller caller);

  /** Makes the writes in order, and returns once they are durable. */
  List<RegionHost.Outcome> write(List<Write> writes, List<Nonce> nonces, Caller caller);

  /** Runs the hooks that come before a transaction's writes, and returns what they leave. */
  List<Mutation> beforeCommit(List<Mutation> mutations, Caller caller);

  /** Runs those that come after them. */
  void afterCommit(List<Mutation> mutations, long stamp, Caller caller);

  /** Calls a method of one of the {@link HbaseAdapter.Interests#services}. */
  Bytes call(String service, String method, Bytes request, Caller caller, Duration timeout);

  /** Stops the coprocessors, on this thread. */
  void close();
}

package basalt.server.extension;

import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.TableName;
import basalt.api.WriteResult;
import basalt.api.transaction.RowWrites;
import basalt.server.compat.AdaptedRegion;
import basalt.server.compat.Caller;
import basalt.server.request.ColumnAccess;
import basalt.server.transaction.CommitObservers;
import basalt.storage.region.Region;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Shows observers the writes of a transaction, a hundred rows at a time. */
public record ObservedCommits(CoprocessorRegistry coprocessors, HbaseRegions hbase)
    implements CommitObservers {
  /** Those built for HBase have one time limit for a whole batch. */
  private static final int MUTATIONS_AT_ONCE = 100;

  @Override
  public boolean seeWrites(TableName table) {
    if (!coprocessors.hasObservers(table)) {
      return false;
    }
    TableCoprocessors chain = coprocessors.chainOf(table);
    return chain.observesWrites() || chain.hbaseInterests().writes();
  }

  @Override
  public RowWrites before(Region region, RowWrites writes, String user) {
    TableCoprocessors chain = coprocessors.chainOf(region.info().table());
    Caller caller = HbaseRegions.callerOf(user, ColumnAccess.ALL);
    List<Mutation> changed =
        chain.beforeWrite(coprocessors.contextOf(region, caller), writes.toWrite()).mutations();
    if (chain.hbaseInterests().writes()) {
      AdaptedRegion adapted = hbase.open(region, chain).region();
      changed =
          inBatches(changed).flatMap(some -> adapted.beforeCommit(some, caller).stream()).toList();
    }
    if (changed.stream().anyMatch(one -> one.kind().isDelta() || !region.info().holds(one.row()))) {
      throw ErrorCode.COPROCESSOR_FAILED.exception(
          "An observer of table %s has added an increment, an append or another region's row to a"
              + " transaction.",
          region.info().table());
    }
    RowWrites left = RowWrites.sorted(changed.stream());
    // A row whose write they have dropped keeps its lock, since it may have been read.
    return RowWrites.sorted(
        Stream.concat(
            changed.stream(),
            writes.mutations().stream()
                .map(Mutation::row)
                .distinct()
                .filter(row -> !left.has(row))
                .map(row -> Mutation.put(row).build())));
  }

  @Override
  public void after(Region region, RowWrites all, long stamp, String user) {
    RowWrites writes = all.withoutEmpty();
    TableCoprocessors chain = coprocessors.chainOf(region.info().table());
    Caller caller = HbaseRegions.callerOf(user, ColumnAccess.ALL);
    if (chain.hbaseInterests().writes()) {
      AdaptedRegion adapted = hbase.open(region, chain).region();
      inBatches(writes.mutations()).forEach(some -> adapted.afterCommit(some, stamp, caller));
    }
    chain.afterWrite(coprocessors.contextOf(region, caller), writes.toWrite(), WriteResult.APPLIED);
  }

  private static Stream<List<Mutation>> inBatches(List<Mutation> all) {
    return IntStream.iterate(0, from -> from < all.size(), from -> from + MUTATIONS_AT_ONCE)
        .mapToObj(from -> all.subList(from, Math.min(all.size(), from + MUTATIONS_AT_ONCE)));
  }
}

package basalt.server.transaction;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.RegionInfo;
import basalt.api.Shard;
import basalt.api.TableName;
import basalt.api.index.IndexDefinition;
import basalt.api.transaction.CommitRequest;
import basalt.api.transaction.RowWrites;
import basalt.client.KnownRoutes;
import basalt.wire.client.TablePosition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cuts a transaction by the regions that the location cache knows. */
final class RegionShares {
  /**
   * What it did in one region of a table, or of one of the table's indexes.
   *
   * @param anchor empty unless the region has it
   */
  record Share(RegionInfo region, CommitRequest.Part part, Bytes anchor) {
    Share with(CommitRequest.Part otherPart) {
      return new Share(region, otherPart, anchor);
    }
  }

  private record Draft(
      List<KeyRange> reads, List<CommitRequest.IndexRead> indexReads, List<Mutation> writes) {}

  private final Database database;
  private final TableName table;
  private final Map<RegionInfo, Draft> drafts = new LinkedHashMap<>();

  /** Rows come in order, so most are in the same region as the one before. */
  private Map.@Nullable Entry<RegionInfo, Draft> last;

  private RegionShares(Database database, TableName table) {
    this.database = database;
    this.table = table;
  }

  /** The first share has the anchor, if there is one. */
  static List<Share> of(CommitRequest request, Bytes anchor, Database database) {
    List<Share> shares = new ArrayList<>();
    for (CommitRequest.Part part : request.parts()) {
      shares.addAll(of(part, shares.isEmpty() ? anchor : Bytes.EMPTY, database));
    }
    return counted(request, shares);
  }

  static List<Share> of(CommitRequest.Part part, Bytes anchor, Database database) {
    if (part.table().namespace().equals(TableName.SYSTEM_NAMESPACE)) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "No transaction can use the table %s.", part.table());
    }
    RegionShares cut = new RegionShares(database, part.table());
    part.writes().mutations().forEach(one -> cut.draftAt(one.row()).writes.add(one));
    if (!part.reads().isEmpty()) {
      part.reads().stream().filter(KeyRange::isOneRow).distinct().forEach(cut::addRead);
      joined(part.reads().stream().filter(range -> !range.isOneRow())).forEach(cut::addRead);
    }
    part.indexReads().forEach(cut::addRead);
    if (part.hasStaged()) {
      cut.forEachShard(cut.table, KeyRange.ALL, (draft, range) -> {});
    }
    List<Share> shares = new ArrayList<>();
    cut.drafts.forEach(
        (region, draft) ->
            shares.add(
                new Share(
                    region,
                    new CommitRequest.Part(
                        part.table(),
                        draft.reads,
                        part.columns(),
                        draft.indexReads,
                        new RowWrites(draft.writes),
                        0,
                        part.hasStaged() && region.table().equals(part.table())),
                    shares.isEmpty() ? anchor : Bytes.EMPTY)));
    return shares;
  }

  /**
   * Tells each share how many mutations its table has. Nobody knows that of a large transaction.
   */
  static List<Share> counted(CommitRequest request, List<Share> shares) {
    Map<TableName, Integer> counts = new HashMap<>();
    shares.forEach(
        share ->
            counts.merge(
                share.part.table(),
                request.isLarge() ? 0 : share.part.writes().withoutEmpty().mutations().size(),
                Integer::sum));
    return shares.stream()
        .map(
            share -> share.with(share.part.withChanges(counts.getOrDefault(share.part.table(), 0))))
        .toList();
  }

  /** Joins those that overlap, so that no row is searched twice. */
  private static List<KeyRange> joined(Stream<KeyRange> ranges) {
    List<KeyRange> apart = new ArrayList<>();
    for (KeyRange next :
        ranges
            .filter(range -> !range.isEmpty())
            .sorted(Comparator.comparing(KeyRange::start))
            .toList()) {
      int end = apart.size() - 1;
      if (end < 0 || !apart.get(end).overlaps(next)) {
        apart.add(next);
      } else {
        apart.set(end, apart.get(end).hull(next));
      }
    }
    return apart;
  }

  private void addRead(KeyRange range) {
    if (range.isOneRow()) {
      draftAt(range.start()).reads.add(range);
    } else {
      forEachShard(table, range, (draft, part) -> draft.reads.add(part));
    }
  }

  private void addRead(CommitRequest.IndexRead read) {
    if (read.isLocal()) {
      forEachShard(table, KeyRange.ALL, (draft, rows) -> draft.indexReads.add(read));
      return;
    }
    try {
      forEachShard(
          IndexDefinition.tableOf(read.index()),
          read.keys(),
          (draft, keys) ->
              draft.indexReads.add(new CommitRequest.IndexRead(read.index(), false, keys)));
    } catch (BasaltException e) {
      throw e.code() != ErrorCode.TABLE_NOT_FOUND
          ? e
          : ErrorCode.CONFLICT.exception(
              "An index of table %s that the transaction read has been dropped. Run it again.",
              table);
    }
  }

  private void forEachShard(TableName of, KeyRange range, BiConsumer<Draft, KeyRange> action) {
    for (Shard shard : database.table(of).withTimeout(CommitSteps.TIMEOUT).shards(range)) {
      RegionInfo region = regionAt(of, TablePosition.atEdge(shard.bucket(), shard.range(), false));
      if (!region.range().intersect(shard.range()).equals(shard.range())) {
        throw ErrorCode.WRONG_REGION.exception("Table %s has just split.", of);
      }
      action.accept(draftOf(region), shard.range());
    }
  }

  private Draft draftAt(Bytes row) {
    if (last == null || !last.getKey().holds(row)) {
      RegionInfo region = regionAt(table, TablePosition.ofRow(row));
      last = Map.entry(region, draftOf(region));
    }
    return last.getValue();
  }

  private Draft draftOf(RegionInfo region) {
    return drafts.computeIfAbsent(
        region, absent -> new Draft(new ArrayList<>(), new ArrayList<>(0), new ArrayList<>()));
  }

  private RegionInfo regionAt(TableName of, TablePosition position) {
    return KnownRoutes.of(database).regionAt(of, position, CommitSteps.TIMEOUT);
  }
}

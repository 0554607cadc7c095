package basalt.server.transaction;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.RegionInfo;
import basalt.api.Shard;
import basalt.api.TableName;
import basalt.api.transaction.CommitRequest;
import basalt.api.transaction.RowWrites;
import basalt.client.KnownRoutes;
import basalt.wire.client.TablePosition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Cuts a transaction by the regions that the location cache knows. */
final class RegionShares {
  /** What it did in one region. */
  record Share(RegionInfo region, CommitRequest.Part part) {
    CompletableFuture<Bytes> call(Database database, String step, CommitSteps.Argument argument) {
      Shard shard = new Shard(region.bucket().index(), region.range(), region.bucket().count());
      return database
          .table(region.table())
          .withTimeout(CommitSteps.TIMEOUT)
          .invoke(shard, false, CommitRequest.SERVICE, step, argument.encode())
          .thenApply(Shard.Answer::response);
    }
  }

  private record Draft(List<KeyRange> reads, List<Mutation> writes) {}

  private final Database database;
  private final TableName table;
  private final Map<RegionInfo, Draft> drafts = new LinkedHashMap<>();

  private RegionShares(Database database, TableName table) {
    this.database = database;
    this.table = table;
  }

  /** The first share has the anchor. */
  static List<Share> of(CommitRequest request, Database database) {
    List<Share> shares = new ArrayList<>();
    for (CommitRequest.Part part : request.parts()) {
      if (part.table().namespace().equals(TableName.SYSTEM_NAMESPACE)) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "No transaction can use the table %s.", part.table());
      }
      RegionShares cut = new RegionShares(database, part.table());
      part.writes()
          .mutations()
          .forEach(
              one -> cut.draftOf(cut.regionAt(TablePosition.ofRow(one.row()))).writes.add(one));
      part.reads().stream().filter(KeyRange::isOneRow).distinct().forEach(cut::addRead);
      joined(part.reads().stream().filter(range -> !range.isOneRow())).forEach(cut::addRead);
      cut.drafts.forEach(
          (region, draft) ->
              shares.add(
                  new Share(
                      region,
                      new CommitRequest.Part(
                          part.table(),
                          draft.reads,
                          new RowWrites(draft.writes),
                          part.writes().mutations().size()))));
    }
    return shares;
  }

  /** Joins those that overlap, so that no row is searched twice. */
  private static List<KeyRange> joined(Stream<KeyRange> ranges) {
    List<KeyRange> apart = new ArrayList<>();
    for (KeyRange next :
        ranges
            .filter(range -> !range.isEmpty())
            .sorted(Comparator.comparing(KeyRange::start))
            .toList()) {
      int last = apart.size() - 1;
      if (last < 0 || !apart.get(last).overlaps(next)) {
        apart.add(next);
      } else if (!apart.get(last).intersect(next).equals(next)) {
        apart.set(last, new KeyRange(apart.get(last).start(), next.end()));
      }
    }
    return apart;
  }

  private void addRead(KeyRange range) {
    if (range.isOneRow()) {
      draftOf(regionAt(TablePosition.ofRow(range.start()))).reads.add(range);
      return;
    }
    for (Shard shard : database.table(table).withTimeout(CommitSteps.TIMEOUT).shards(range)) {
      draftOf(regionAt(TablePosition.atEdge(shard.bucket(), shard.range(), false)))
          .reads
          .add(shard.range());
    }
  }

  private Draft draftOf(RegionInfo region) {
    return drafts.computeIfAbsent(
        region, absent -> new Draft(new ArrayList<>(), new ArrayList<>()));
  }

  private RegionInfo regionAt(TablePosition position) {
    return KnownRoutes.of(database).regionAt(table, position, CommitSteps.TIMEOUT);
  }
}

package basalt.server.index;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.Shard;
import basalt.api.Table;
import basalt.api.index.EntryKeys;
import basalt.api.index.EntryPage;
import basalt.storage.index.Claim;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Finds out whether other rows have the values that some claim in one unique index. The index names
 * every row that may, and each of those is asked.
 */
record UniqueCheck(
    Table entries, Table rows, IndexMessages.Keys message, Consumer<CompletableFuture<?>> waiting) {
  private static final int MAX_CALL_BYTES = 64 << 10;

  void run(List<Claim> claims) {
    NavigableMap<Bytes, Claim> byValues = new TreeMap<>();
    for (Claim claim : claims) {
      Claim other = byValues.put(claim.values(), claim);
      if (other != null && !other.key().equals(claim.key())) {
        throw claim.refusal();
      }
    }
    Function<Bytes, Claim> claimOf = key -> requireNonNull(byValues.get(EntryKeys.valuesOf(key)));
    List<Bytes> rivals =
        ask(entries, IndexMessages.RIVALS, List.copyOf(byValues.keySet()), KeyRange::prefix)
            .stream()
            .filter(key -> !key.equals(claimOf.apply(key).key()))
            .sorted(Comparator.comparing(EntryKeys::rowOf))
            .toList();
    List<Bytes> holders =
        ask(rows, IndexMessages.HOLDERS, rivals, key -> KeyRange.ofRow(EntryKeys.rowOf(key)));
    if (!holders.isEmpty()) {
      throw claimOf.apply(holders.get(0)).refusal();
    }
  }

  /** Takes keys in the order of the ranges that they concern. */
  private List<Bytes> ask(
      Table table, String method, List<Bytes> keys, Function<Bytes, KeyRange> rangeOf) {
    List<Bytes> found = new ArrayList<>();
    for (int from = 0, to = 0; from < keys.size(); from = to) {
      for (long bytes = 0; to < keys.size() && bytes < MAX_CALL_BYTES; to++) {
        bytes += keys.get(to).length();
      }
      KeyRange span = rangeOf.apply(keys.get(from)).hull(rangeOf.apply(keys.get(to - 1)));
      CompletableFuture<List<Shard.Answer>> call =
          table.invokeAll(
              span, EntryPage.SERVICE, method, message.with(keys.subList(from, to)).encode());
      waiting.accept(call);
      call.join()
          .forEach(answer -> found.addAll(IndexMessages.Keys.decode(answer.response()).keys()));
    }
    return found;
  }
}

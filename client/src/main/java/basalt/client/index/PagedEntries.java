package basalt.client.index;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.Shard;
import basalt.api.Table;
import basalt.api.index.EntryPage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;

/** The entries that regions give in pages, merged: those of a local index, or at a snapshot. */
final class PagedEntries implements EntrySource {
  /** About how many entries all regions together send at a time. */
  private static final int MAX_BUFFERED = 16_384;

  private static final int MIN_PAGE = 16;

  /** The entries of some rows. Nothing is held open for it, so it survives splits and moves. */
  private static final class ShardEntries {
    Shard shard;
    KeyRange keys;
    final Deque<Map.Entry<Bytes, Bytes>> page = new ArrayDeque<>();
    boolean hasMore;

    ShardEntries(Shard shard, KeyRange keys) {
      this.shard = shard;
      this.keys = keys;
    }

    Bytes head() {
      return page.getFirst().getKey();
    }
  }

  private final Table table;
  private final long index;
  private final long snapshot;
  private final boolean reversed;
  private final int maxPage;
  private final PriorityQueue<ShardEntries> filled;
  private List<ShardEntries> empty = new ArrayList<>();
  private int pageSize;

  /** Asks the regions of some rows. The limit is how many entries are likely to be needed. */
  PagedEntries(Table table, KeyRange rows, EntryPage.Request first) {
    this.table = table;
    index = first.index();
    reversed = first.reversed();
    snapshot = first.snapshot();
    Comparator<ShardEntries> order = Comparator.comparing(ShardEntries::head);
    filled = new PriorityQueue<>(reversed ? order.reversed() : order);
    if (!rows.isEmpty()) {
      table.shards(rows).forEach(shard -> empty.add(new ShardEntries(shard, first.keys())));
    }
    maxPage = Math.max(MIN_PAGE, MAX_BUFFERED / Math.max(1, empty.size()));
    pageSize = Math.min(first.limit(), maxPage);
  }

  @Override
  public List<Map.Entry<Bytes, Bytes>> next(int count) {
    while (!empty.isEmpty()) {
      fill();
    }
    List<Map.Entry<Bytes, Bytes>> entries = new ArrayList<>();
    while (entries.size() < count && empty.isEmpty() && !filled.isEmpty()) {
      ShardEntries first = filled.remove();
      entries.add(first.page.removeFirst());
      if (!first.page.isEmpty()) {
        filled.add(first);
      } else if (first.hasMore) {
        empty.add(first);
        pageSize = Math.min(maxPage, 2 * pageSize);
      }
    }
    return entries;
  }

  @Override
  public boolean hasEnded() {
    return empty.isEmpty() && filled.isEmpty();
  }

  private void fill() {
    List<ShardEntries> asked = empty;
    empty = new ArrayList<>();
    List<CompletableFuture<Shard.Answer>> answers = asked.stream().map(this::ask).toList();
    for (int i = 0; i < asked.size(); i++) {
      accept(asked.get(i), BasaltException.await(answers.get(i)));
    }
  }

  private CompletableFuture<Shard.Answer> ask(ShardEntries part) {
    Bytes request = new EntryPage.Request(index, part.keys, reversed, pageSize, snapshot).encode();
    return table.invoke(part.shard, false, EntryPage.SERVICE, EntryPage.READ, request);
  }

  private void accept(ShardEntries part, Shard.Answer answer) {
    Bytes end = part.shard.range().end();
    if (!answer.range().end().equals(end)) {
      empty.add(
          new ShardEntries(
              part.shard.withRange(new KeyRange(answer.range().end(), end)), part.keys));
      part.shard = part.shard.withRange(answer.range());
    }
    EntryPage page = EntryPage.decode(answer.response());
    if (!page.entries().isEmpty()) {
      part.page.addAll(page.entries());
      part.hasMore = page.hasMore();
      part.keys = EntrySource.beyond(part.page.getLast().getKey(), part.keys, reversed);
      filled.add(part);
    }
  }
}

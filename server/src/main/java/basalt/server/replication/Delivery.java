package basalt.server.replication;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Change;
import basalt.api.ErrorCode;
import basalt.api.Table;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.storage.region.RegionFeed;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Sends a peer the next batch of each of some regions of one table, in as few calls as will do.
 * Each region succeeds or fails by itself.
 */
final class Delivery {
  /** After this the cause is shown, and other tables get their turn. */
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private static final long CALL_BYTES = 1 << 20;

  /** A region's batch, whose writes end at a position among those of the call. */
  private record Part(Outlet outlet, RegionFeed.Batch batch, int end, long bytes) {}

  private final PeerSender sender;
  private final Site.Identity peer;
  private final Table table;
  private final List<Write> writes = new ArrayList<>();
  private final List<Part> parts = new ArrayList<>();
  private long bytes;

  private Delivery(PeerSender sender, Site.Identity peer, Table table) {
    this.sender = sender;
    this.peer = peer;
    this.table = table.withTimeout(TIMEOUT);
  }

  static void run(PeerSender sender, PeerConnection connection, List<Outlet> outlets) {
    Site.Identity peer = connection.identity();
    if (peer.id().equals(outlets.get(0).self)) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "It has this cluster's own id, %s. It is this cluster, or a copy of its folder.",
          peer.id());
    }
    new Delivery(sender, peer, connection.site().database().table(outlets.get(0).table()))
        .deliver(outlets);
  }

  private void deliver(List<Outlet> outlets) {
    Map<Outlet, RegionFeed.Turn> turns = new LinkedHashMap<>();
    for (Outlet outlet : outlets) {
      attempt(outlet, () -> turns.put(outlet, outlet.feed.begin(!peer.isBasalt())));
    }
    turns.forEach(
        (outlet, turn) -> {
          attempt(outlet, () -> add(outlet, turn));
          if (bytes >= CALL_BYTES) {
            send();
          }
        });
    send();
  }

  private void add(Outlet outlet, RegionFeed.Turn turn) throws IOException {
    // Only now, so that a change of the peer or the table covers all that was written after it.
    Set<Bytes> families = sender.familiesOf(outlet);
    if (families.isEmpty()) {
      return;
    }
    RegionFeed.Batch batch = turn.read(families, some -> sendAlone(writesOf(outlet, some)));
    List<Write> own = writesOf(outlet, batch.changes());
    writes.addAll(own);
    long size = sizeOf(own);
    bytes += size;
    parts.add(new Part(outlet, batch, writes.size(), size));
  }

  private List<Write> writesOf(Outlet outlet, List<Change.OfRow> changes) {
    List<Change.OfRow> news =
        changes.stream().filter(change -> !change.origin().sites().contains(peer.id())).toList();
    return peer.isBasalt()
        ? news.stream().map(one -> one.origin().leaving(outlet.self).carrying(one.cells())).toList()
        : HbaseWrites.of(news, outlet.self);
  }

  private void sendAlone(List<Write> some) {
    sender.beforeSending();
    await(some, table.writeAll(some), sizeOf(some));
  }

  private void send() {
    sender.beforeSending();
    List<CompletableFuture<WriteResult>> results = table.writeAll(writes);
    int start = 0;
    for (Part part : parts) {
      List<Write> own = writes.subList(start, part.end());
      List<CompletableFuture<WriteResult>> ownResults = results.subList(start, part.end());
      attempt(
          part.outlet(),
          () -> {
            await(own, ownResults, part.bytes());
            part.outlet().confirm(part.batch());
          });
      start = part.end();
    }
    writes.clear();
    parts.clear();
    bytes = 0;
  }

  /** Waits for all, so that none is still on its way when they are sent again. */
  private void await(List<Write> sent, List<CompletableFuture<WriteResult>> results, long size) {
    BasaltException refusal = null;
    for (int i = 0; i < results.size(); i++) {
      try {
        BasaltException.await(results.get(i));
      } catch (BasaltException e) {
        refusal = refusal != null ? refusal : naming(sent.get(i), e);
      }
    }
    if (refusal != null) {
      throw refusal;
    }
    sender.count(table.name(), sent.size(), size);
  }

  private static BasaltException naming(Write write, BasaltException cause) {
    String row = write.mutations().get(0).row().brief();
    return new BasaltException(
        cause.code(), "It has not taken row '" + row + "'. " + cause.getMessage(), cause);
  }

  private static long sizeOf(List<Write> some) {
    return some.stream().mapToLong(Write::sizeBytes).sum();
  }

  private interface Step {
    void run() throws IOException;
  }

  private void attempt(Outlet outlet, Step step) {
    try {
      step.run();
    } catch (IOException | BasaltException e) {
      sender.fail(outlet, BasaltException.from(e));
    }
  }
}

package basalt.server.replication;

import basalt.api.replication.Feed;
import basalt.api.replication.Peer;
import basalt.api.schema.PeerLinks;
import basalt.runtime.Budget;
import basalt.runtime.Heap;
import basalt.runtime.NodeRuntime;
import basalt.storage.region.Region;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps a sender for each peer, with the regions that this node has for it. Safe for many threads.
 */
public final class Replicator implements AutoCloseable {
  private static final int PART_OF_HEAP = 16;

  private record Source(Region region, long link) {}

  private final NodeRuntime runtime;
  private final Site.Connector connector;
  private final Runnable checkLease;
  private final Budget memory;
  private final Map<String, PeerSender> senders = new ConcurrentHashMap<>();

  // Guarded by this.
  private Map<Source, Outlet> outlets = Map.of();
  private boolean isClosed;

  public Replicator(NodeRuntime runtime, Site.Connector connector, Runnable checkLease) {
    this.runtime = runtime;
    this.connector = connector;
    this.checkLease = checkLease;
    memory = runtime.memory().own(Heap.MAX_BYTES / PART_OF_HEAP);
  }

  /** Takes what the node's orders now say. */
  public synchronized void follow(List<Peer> peers, Collection<Region> regions) {
    List<Peer> wanted = isClosed ? List.of() : peers;
    for (String id : List.copyOf(senders.keySet())) {
      if (wanted.stream().noneMatch(peer -> peer.id().equals(id))) {
        Optional.ofNullable(senders.remove(id)).ifPresent(PeerSender::close);
      }
    }
    Map<Source, Outlet> known = outlets;
    outlets = new HashMap<>();
    for (Peer peer : wanted) {
      List<Outlet> own = new ArrayList<>();
      for (Region region : regions) {
        region.peers().flatMap(links -> outletOf(region, links, peer, known)).ifPresent(own::add);
      }
      senders
          .computeIfAbsent(
              peer.id(), id -> new PeerSender(runtime, connector, checkLease, memory, peer))
          .follow(peer, own);
    }
  }

  private Optional<Outlet> outletOf(
      Region region, PeerLinks links, Peer peer, Map<Source, Outlet> known) {
    return links
        .to(peer.id())
        .map(
            link ->
                outlets.computeIfAbsent(
                    new Source(region, link.id()),
                    source ->
                        known.containsKey(source)
                            ? known.get(source)
                            : new Outlet(region, link.id(), links.site(), runtime.clock())));
  }

  /** It may block. */
  public List<Feed> feeds() {
    return Feed.sum(senders.values().stream().flatMap(PeerSender::status));
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    follow(List.of(), List.of());
  }
}

package basalt.storage.memtable;

import basalt.runtime.Randomness;
import basalt.storage.io.Binary;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Any number of sorted lists in one {@link Arena}. One writer, many readers, no removal.
 *
 * <pre>
 * list: first node | express head | size
 * node: ... next on level 2 | next on level 1 | next on level 0 | payload
 * </pre>
 *
 * A node's address is that of its level 0 link. A short list has only that level and no express
 * head, so that it costs twelve bytes.
 */
final class SkipLists {
  static final int LIST_BYTES = 3 * Integer.BYTES;

  private static final int EXPRESS = 1;
  private static final int SIZE = 2;
  private static final int SHORT_LIST_NODES = 16;
  private static final int MAX_LEVELS = 14;

  /** What a search looks for. */
  interface Probe {
    boolean isAfter(byte[] chunk, int nodeOffset);
  }

  private final Arena arena;
  private final int[] insertionLinks = new int[MAX_LEVELS];

  private int pendingHeight;

  SkipLists(Arena arena) {
    this.arena = arena;
  }

  /** Returns the node after a node, or the first node of a list; 0 if there is none. */
  int next(int nodeOrList) {
    return arena.follow(nodeOrList);
  }

  /** Returns the last node that the probe is after, or the list's own address if there is none. */
  int lastBefore(int list, Probe probe) {
    return descend(list, probe, null);
  }

  /** Returns the first node that the probe is not after, or 0. */
  int firstFrom(int list, Probe probe) {
    // The writer may slip nodes in behind the one that the descent found.
    int node = next(lastBefore(list, probe));
    while (isAfter(probe, node)) {
      node = next(node);
    }
    return node;
  }

  /**
   * The writer's {@link #firstFrom}: also remembers the place for {@link #insert}.
   *
   * @param hint the list's own address, or a node of it that the probe is known to be after
   */
  int locate(int list, int hint, Probe probe) {
    if (arena.getInt(list + EXPRESS) != 0) {
      return arena.getInt(descend(list, probe, insertionLinks));
    }
    int node = hint;
    int next = arena.getInt(node);
    while (isAfter(probe, next)) {
      node = next;
      next = arena.getInt(node);
    }
    insertionLinks[0] = node;
    return next;
  }

  /** Remembers the place before all of a list's nodes for {@link #insert}. */
  void locateStart(int list) {
    int express = arena.getInt(list + EXPRESS);
    insertionLinks[0] = list;
    for (int level = 1; express != 0 && level < MAX_LEVELS; level++) {
      insertionLinks[level] = express - level;
    }
  }

  /**
   * Moves the remembered place in a long list forward to the probe's. It climbs only as many levels
   * as the distance needs, so rising keys cost little each.
   */
  void locateOnward(Probe probe) {
    int levels = 0;
    while (levels < MAX_LEVELS && isAfter(probe, arena.getInt(insertionLinks[levels]))) {
      levels++;
    }
    int node = levels == 0 ? 0 : arena.getInt(insertionLinks[levels - 1]);
    for (int level = levels - 1; level >= 0; level--) {
      while (isAfter(probe, arena.getInt(node - level))) {
        node = arena.getInt(node - level);
      }
      insertionLinks[level] = node - level;
    }
  }

  private boolean isAfter(Probe probe, int node) {
    return node != 0 && probe.isAfter(arena.chunk(node), Arena.offset(node));
  }

  /** Gives an empty list in this chunk, which no reader can reach yet, its first node. */
  static void startWith(byte[] chunk, int list, int node) {
    Binary.setInt(chunk, Arena.offset(list), node);
    Binary.setInt(chunk, Arena.offset(list + SIZE), 1);
  }

  /** Returns a list that has all levels from the start. */
  int newLongList(Arena.Lane lane) {
    int list = lane.allocate(LIST_BYTES);
    arena.setInt(list + SIZE, SHORT_LIST_NODES);
    arena.setInt(list + EXPRESS, allocate(MAX_LEVELS, Integer.BYTES, lane));
    return list;
  }

  /** Returns a number of levels, each a quarter as likely as the one before. */
  static int heightOf(int randomBits) {
    return Math.min(MAX_LEVELS, 1 + Integer.numberOfTrailingZeros(randomBits) / 2);
  }

  static int allocate(int height, int nodeBytes, Arena.Lane lane) {
    return lane.allocate((height - 1) * Integer.BYTES + nodeBytes) + height - 1;
  }

  /** Adds a node of any payload, not yet reachable, and returns it. Call after {@link #locate}. */
  int allocateFor(int list, int nodeBytes, Arena.Lane lane) {
    int size = arena.getInt(list + SIZE);
    pendingHeight =
        size < SHORT_LIST_NODES ? 1 : Math.min(levels(size), heightOf(Randomness.SYSTEM.nextInt()));
    return allocate(pendingHeight, nodeBytes, lane);
  }

  /**
   * Links the node last {@link #allocateFor allocated} in at the place last located.
   *
   * @param isShared false if no reader can reach the list yet, which spares a fence
   */
  void insert(int list, int node, Arena.Lane lane, boolean isShared) {
    if (link(list, node, pendingHeight, isShared) == SHORT_LIST_NODES) {
      arena.publish(list + EXPRESS, allocate(MAX_LEVELS, Integer.BYTES, lane));
    }
  }

  /**
   * Links a node of this height into a {@link #newLongList long list}, where last located, and
   * moves that place past it.
   */
  void insertTall(int list, int node, int height) {
    int levels = Math.min(height, levels(arena.getInt(list + SIZE)));
    link(list, node, levels, true);
    for (int level = 0; level < levels; level++) {
      insertionLinks[level] = node - level;
    }
  }

  /** Returns the list's new size. */
  private int link(int list, int node, int height, boolean isShared) {
    for (int level = 0; level < height; level++) {
      arena.setInt(node - level, arena.getInt(insertionLinks[level]));
    }
    if (isShared) {
      VarHandle.releaseFence();
    }
    for (int level = 0; level < height; level++) {
      arena.setInt(insertionLinks[level], node);
    }
    int size = arena.getInt(list + SIZE) + 1;
    arena.setInt(list + SIZE, size);
    return size;
  }

  private int descend(int list, Probe probe, int @Nullable [] links) {
    int express = arena.follow(list + EXPRESS);
    int node = express;
    int bound = 0;
    for (int level = express == 0 ? 0 : levels(arena.getInt(list + SIZE)) - 1;
        level >= 0;
        level--) {
      if (level == 0 && node == express) {
        node = list;
      }
      int next = arena.follow(node - level);
      while (next != bound && isAfter(probe, next)) {
        node = next;
        next = arena.follow(node - level);
      }
      bound = next;
      if (links != null) {
        links[level] = node - level;
      }
    }
    return node;
  }

  private static int levels(int size) {
    return Math.min(MAX_LEVELS, (Integer.SIZE + 1 - Integer.numberOfLeadingZeros(size)) / 2);
  }
}

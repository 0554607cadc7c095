package basalt.storage.memtable;

import java.util.SplittableRandom;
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
  private final SplittableRandom heights = new SplittableRandom();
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
    while (node != 0 && probe.isAfter(arena.chunk(node), Arena.offset(node))) {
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
    while (next != 0 && probe.isAfter(arena.chunk(next), Arena.offset(next))) {
      node = next;
      next = arena.getInt(node);
    }
    insertionLinks[0] = node;
    return next;
  }

  /** Adds a node of any payload, not yet reachable, and returns it. Call after {@link #locate}. */
  int allocate(int list, int nodeBytes, Arena.Lane lane) {
    int size = arena.getInt(list + SIZE);
    pendingHeight =
        size < SHORT_LIST_NODES
            ? 1
            : Math.min(levels(size), 1 + Integer.numberOfTrailingZeros(heights.nextInt()) / 2);
    return lane.allocate((pendingHeight - 1) * Integer.BYTES + nodeBytes) + pendingHeight - 1;
  }

  /** Links the node last {@link #allocate allocated} in at the place last located. */
  void insert(int list, int node, Arena.Lane lane) {
    for (int level = 0; level < pendingHeight; level++) {
      arena.setInt(node - level, arena.getInt(insertionLinks[level]));
      arena.publish(insertionLinks[level], node);
    }
    int size = arena.getInt(list + SIZE) + 1;
    arena.setInt(list + SIZE, size);
    if (size == SHORT_LIST_NODES) {
      arena.publish(list + EXPRESS, lane.allocate(MAX_LEVELS * Integer.BYTES) + MAX_LEVELS - 1);
    }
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
      while (next != 0 && next != bound && probe.isAfter(arena.chunk(next), Arena.offset(next))) {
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

package basalt.cluster;

/**
 * Which other builds a node can share a cluster with. Raise {@code number} with each change to what
 * nodes store or tell each other. Raise {@code oldest} to it if an earlier node could misread that.
 * As long as it is not raised, a cluster can be upgraded one node at a time.
 *
 * @param oldest the lowest number that can work beside this one, or on a folder that it has used
 */
record ClusterVersion(int number, int oldest) {
  static final ClusterVersion CURRENT = new ClusterVersion(10, 10);

  /** That of nodes that do not state theirs. */
  static final ClusterVersion FIRST = new ClusterVersion(1, 1);

  boolean worksWith(ClusterVersion other) {
    return number >= other.oldest && other.number >= oldest;
  }
}

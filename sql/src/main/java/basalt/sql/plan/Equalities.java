package basalt.sql.plan;

import java.util.HashMap;
import java.util.Map;

/** Classes of things that are known to be equal. */
final class Equalities<T> {
  private final Map<T, T> parents = new HashMap<>();

  /** Returns false if that was known. */
  boolean add(T one, T other) {
    T first = classOf(one);
    T second = classOf(other);
    if (first.equals(second)) {
      return false;
    }
    parents.put(second, first);
    return true;
  }

  /** Returns the same member for all of a class. */
  T classOf(T member) {
    T root = member;
    for (T parent = parents.get(root); parent != null; parent = parents.get(root)) {
      root = parent;
    }
    return root;
  }
}

package basalt.server.monitor;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Values by key, of which only the most recently used are kept. One thread at a time. */
final class Latest<K, V> {
  private final int capacity;
  private final Map<K, V> values = new LinkedHashMap<>(16, 1, true);

  Latest(int capacity) {
    this.capacity = capacity;
  }

  /** Returns the key's value, which is made if there is none. */
  V of(K key, Supplier<V> initial) {
    V value = values.computeIfAbsent(key, absent -> initial.get());
    if (values.size() > capacity) {
      values.remove(values.keySet().iterator().next());
    }
    return value;
  }

  void remove(K key) {
    values.remove(key);
  }

  /** The least recently used come first. */
  Collection<V> values() {
    return values.values();
  }
}

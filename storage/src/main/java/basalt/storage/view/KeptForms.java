package basalt.storage.view;

import static java.util.Objects.requireNonNullElse;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.storage.file.BlockCache;
import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * What endpoints have made of ranges of a region's rows, as SQL makes columns. The {@link
 * BlockCache} counts and evicts them. Safe for many threads.
 */
public final class KeptForms {
  /** For a view that only one read has. */
  public static final KeptForms NONE = new KeptForms(null);

  /** The state of the region that a form shows. */
  public record Origin(long sequence, Set<String> files) {}

  /** The entry at a key, or else the gap from there to the next. */
  public record Found(KeyRange range, @Nullable Entry entry) {}

  /** One form. */
  public static final class Entry extends BlockCache.Derived {
    public final Object form;
    public final long expiresMillis;
    public volatile Origin origin;
    private final KeyRange range;
    private final NavigableMap<Bytes, Entry> siblings;

    private Entry(
        NavigableMap<Bytes, Entry> siblings,
        KeyRange range,
        Object form,
        long bytes,
        Origin origin,
        long expiresMillis) {
      super(bytes);
      this.siblings = siblings;
      this.range = range;
      this.form = form;
      this.origin = origin;
      this.expiresMillis = expiresMillis;
    }

    @Override
    protected void onEviction() {
      siblings.remove(range.start(), this);
    }
  }

  private final Map<Set<Bytes>, NavigableMap<Bytes, Entry>> byFamilies = new ConcurrentHashMap<>();

  /** Null once it takes no more. */
  private volatile @Nullable BlockCache cache;

  public KeptForms(@Nullable BlockCache cache) {
    this.cache = cache;
  }

  /** Looks at the start of a range, among the forms of reads of these families. */
  public Found find(Set<Bytes> families, KeyRange range) {
    NavigableMap<Bytes, Entry> entries =
        byFamilies.getOrDefault(families, Collections.emptyNavigableMap());
    Map.Entry<Bytes, Entry> floor = entries.floorEntry(range.start());
    if (floor != null && floor.getValue().range.contains(range.start())) {
      floor.getValue().countUse();
      return new Found(floor.getValue().range, floor.getValue());
    }
    Bytes next = entries.higherKey(range.start());
    return new Found(
        next == null ? range : range.intersect(new KeyRange(range.start(), next)), null);
  }

  public boolean hasRoom() {
    BlockCache open = cache;
    return open != null && open.admitsDerived();
  }

  /** Replaces those that overlap the range. */
  public synchronized void put(
      Set<Bytes> families,
      KeyRange range,
      Object form,
      long bytes,
      Origin origin,
      long expiresMillis) {
    BlockCache open = cache;
    if (open == null) {
      return;
    }
    NavigableMap<Bytes, Entry> entries =
        byFamilies.computeIfAbsent(Set.copyOf(families), any -> new ConcurrentSkipListMap<>());
    entries
        .tailMap(requireNonNullElse(entries.floorKey(range.start()), range.start()))
        .values()
        .stream()
        .takeWhile(old -> range.endsAfter(old.range.start()))
        .filter(old -> old.range.overlaps(range))
        .forEach(open::remove);
    Entry entry = new Entry(entries, range, form, bytes, origin, expiresMillis);
    entries.put(range.start(), entry);
    open.add(entry);
  }

  /** Drops all, and takes no more. */
  public synchronized void close() {
    BlockCache open = cache;
    cache = null;
    if (open != null) {
      byFamilies.values().forEach(entries -> entries.values().forEach(open::remove));
    }
  }
}

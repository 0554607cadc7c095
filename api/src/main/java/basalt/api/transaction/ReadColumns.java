package basalt.api.transaction;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.Selection;
import basalt.api.codec.UntaggedReader;
import basalt.api.codec.UntaggedWriter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The columns that a transaction has asked for in a table. A write to any other is no conflict.
 *
 * @param byFamily none stands for all families, and no qualifier for a whole family
 */
public record ReadColumns(Map<Bytes, Set<Bytes>> byFamily) {
  public static final ReadColumns ALL = new ReadColumns(Map.of());

  /** More count as their whole family. */
  private static final int MAX_QUALIFIERS = 256;

  /** Collects those of several reads. */
  public static final class Builder {
    private final Map<Bytes, Set<Bytes>> byFamily = new HashMap<>(2);
    private boolean hasAll;

    public void add(Selection selection) {
      hasAll |= selection.columns().isEmpty();
      if (!hasAll) {
        selection.columns().forEach(this::add);
      }
    }

    private void add(Bytes family, List<Bytes> qualifiers) {
      Set<Bytes> known = byFamily.get(family);
      if (known == null || !known.isEmpty()) {
        Set<Bytes> all = known == null ? new HashSet<>() : known;
        all.addAll(qualifiers);
        byFamily.put(family, qualifiers.isEmpty() || all.size() > MAX_QUALIFIERS ? Set.of() : all);
      }
    }

    public ReadColumns build() {
      return hasAll ? ALL : new ReadColumns(byFamily);
    }
  }

  public boolean hasAnyOf(Bytes family) {
    return byFamily.isEmpty() || byFamily.containsKey(family);
  }

  /** Whether a cell, of a family that it has, can change what was read. */
  public boolean isChangedBy(CellView cell) {
    Set<Bytes> qualifiers = byFamily.getOrDefault(cell.family, Set.of());
    return qualifiers.isEmpty()
        || cell.type.isFamilyMarker()
        || qualifiers.contains(cell.copyQualifier());
  }

  void write(UntaggedWriter out) {
    out.putList(
        byFamily.entrySet(),
        family -> out.putBytes(family.getKey()).putList(family.getValue(), out::putBytes));
  }

  static ReadColumns read(UntaggedReader in) {
    Map<Bytes, Set<Bytes>> byFamily = new HashMap<>(2);
    for (int left = in.getInt(); left > 0; left--) {
      byFamily.put(in.getBytes(), new HashSet<>(in.getList(in::getBytes)));
    }
    return new ReadColumns(byFamily);
  }
}

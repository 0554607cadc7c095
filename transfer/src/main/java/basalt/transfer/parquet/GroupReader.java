package basalt.transfer.parquet;

import basalt.api.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;

/** Gathers the fields of a group into one datum: a record, a struct, a list or a map. */
final class GroupReader extends GroupConverter {
  private final FileField group;
  private final boolean isOnlyAWrapper;
  private final Consumer<Datum> out;
  private final List<Datum> names = new ArrayList<>();
  private final List<Converter> readers = new ArrayList<>();
  private List<Datum> values = List.of();

  /** Takes what tells for a kind of time whether its early days are Julian. */
  GroupReader(
      FileField group,
      boolean isOnlyAWrapper,
      Predicate<LeafType.Kind> isJulian,
      Consumer<Datum> out) {
    this.group = group;
    this.isOnlyAWrapper = isOnlyAWrapper;
    this.out = out;
    for (FileField child : group.children()) {
      int position = readers.size();
      Consumer<Datum> slot =
          child.isRepeated()
              ? item -> ((Datum.Items) values.get(position)).items().add(item)
              : value -> values.set(position, value);
      names.add(new Datum.Text(Bytes.of(child.name())));
      if (child.isLeaf()) {
        LeafType type = LeafType.of(child.element());
        readers.add(new LeafReader(type, isJulian.test(type.kind()), slot));
      } else {
        readers.add(
            new GroupReader(child, child.isList() || group.wrapsElements(), isJulian, slot));
      }
    }
  }

  @Override
  public Converter getConverter(int position) {
    return readers.get(position);
  }

  @Override
  public void start() {
    values = new ArrayList<>(readers.size());
    for (FileField child : group.children()) {
      values.add(child.isRepeated() ? new Datum.Items(new ArrayList<>()) : Datum.NULL);
    }
  }

  @Override
  public void end() {
    if (isOnlyAWrapper) {
      out.accept(values.get(0));
    } else if (group.isMap()) {
      out.accept(new Datum.Members(ofEntries(0), ofEntries(1)));
    } else {
      out.accept(new Datum.Members(names, values));
    }
  }

  private List<Datum> ofEntries(int position) {
    return ((Datum.Items) values.get(0))
        .items().stream().map(entry -> ((Datum.Members) entry).values().get(position)).toList();
  }
}

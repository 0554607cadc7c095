package basalt.transfer.phoenix;

import java.util.List;
import java.util.stream.Stream;

/**
 * A table or view of Phoenix's, with its indexes and the views on it.
 *
 * @param inherited the columns of its parents
 */
record PhoenixNode(
    PhoenixEntry entry,
    List<PhoenixColumn> inherited,
    List<PhoenixEntry> indexes,
    List<PhoenixNode> views) {
  /** Returns it and all below it, each after its parent. */
  Stream<PhoenixNode> withViews() {
    return Stream.concat(Stream.of(this), views.stream().flatMap(PhoenixNode::withViews));
  }

  List<PhoenixColumn> added() {
    return entry.columns().stream()
        .filter(
            column -> inherited.stream().noneMatch(old -> old.is(column.family(), column.name())))
        .toList();
  }

  List<PhoenixColumn> columns() {
    return Stream.concat(inherited.stream(), added().stream()).toList();
  }
}

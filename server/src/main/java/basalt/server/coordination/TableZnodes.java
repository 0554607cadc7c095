package basalt.server.coordination;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.wire.admin.Znodes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Keeps the children of {@link Znodes#TABLES} in step with the catalog. One thread at a time. */
public final class TableZnodes {
  /** A ZooKeeper, embedded or not. */
  public interface Tree {
    /** Creates the parent if need be. */
    List<String> childrenOf(String path);

    /** Creates the znode, or gives it this content. */
    void put(String path, Bytes content);

    void delete(String path);
  }

  private final Tree tree;

  /** The state in each child, where that is certain. Empty until they have been listed. */
  private final Map<String, Optional<Boolean>> children = new HashMap<>();

  public TableZnodes(Tree tree) {
    this.tree = tree;
  }

  /** Takes whether each table is enabled. After a failure, the next call does what is left. */
  public void announce(Map<TableName, Boolean> tables) {
    Map<String, Boolean> wanted =
        tables.entrySet().stream()
            .collect(Collectors.toMap(table -> table.getKey().toString(), Map.Entry::getValue));
    wanted.put(TableName.META.toString(), true);
    if (children.isEmpty()) {
      tree.childrenOf(Znodes.TABLES).forEach(name -> children.put(name, Optional.empty()));
    }
    for (String name : List.copyOf(children.keySet())) {
      if (!wanted.containsKey(name)) {
        children.put(name, Optional.empty());
        tree.delete(Znodes.TABLES + "/" + name);
        children.remove(name);
      }
    }
    wanted.forEach(
        (name, enabled) -> {
          if (!Optional.of(enabled).equals(children.get(name))) {
            children.put(name, Optional.empty());
            tree.put(Znodes.TABLES + "/" + name, Znodes.tableState(enabled));
            children.put(name, Optional.of(enabled));
          }
        });
  }
}

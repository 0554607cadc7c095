package basalt.master;

import basalt.api.Bytes;
import basalt.api.RegionInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Works out what a node must do to match the catalog. It remembers nothing, so after any failure
 * the remedy is to ask again.
 */
public final class Reconciler {
  private Reconciler() {}

  /** Returns how each region of each table should be held. */
  public static List<Assignment> wanted(Catalog catalog) {
    List<Assignment> wanted = new ArrayList<>();
    for (TableEntry table : catalog.tables().values()) {
      Map<Bytes, Long> familyIds = table.layout().familyIds();
      for (RegionInfo region : table.regions()) {
        wanted.add(
            new Assignment(
                region, catalog.epoch(), table.schema(), familyIds, table.isOnline(region)));
      }
    }
    return wanted;
  }

  /**
   * Returns commands to run in order. Regions that are no longer wanted stop serving before any
   * other starts, so at no step do two online regions hold the same row.
   */
  public static List<Command> commands(Catalog catalog, Collection<Assignment> reported) {
    Map<Long, Assignment> unwanted = new LinkedHashMap<>();
    reported.forEach(held -> unwanted.put(held.region().id(), held));
    List<Command> hosts = new ArrayList<>();
    for (Assignment wanted : wanted(catalog)) {
      if (!wanted.equals(unwanted.remove(wanted.region().id()))) {
        hosts.add(new Command.Host(wanted));
      }
    }
    List<Command> commands = new ArrayList<>();
    unwanted.values().stream()
        .filter(Assignment::online)
        .forEach(held -> commands.add(new Command.Host(held.offline())));
    commands.addAll(hosts);
    unwanted.values().forEach(held -> commands.add(new Command.Release(held.region())));
    return commands;
  }
}

package basalt.master.placement;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.ServerName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A node that holds regions as sets of writes, and follows orders by the real rules. */
final class SimulatedNode {
  /** One acknowledged write. */
  record Write(TableName table, Bytes key, long number) {}

  static final class Held {
    Assignment assignment;
    final Set<Write> writes = new HashSet<>();
    boolean needsFormerLogs;
  }

  final ServerName name;
  final Map<Long, Held> regions = new TreeMap<>();
  boolean isRunning = true;
  boolean isPaused;

  /** Once this is false it stays so, and the node's lease has run out. */
  boolean hasSession = true;

  /** The live nodes as it last saw them. */
  List<ServerName> view = List.of();

  private final SimulatedDisk disk;
  private Orders orders;

  SimulatedNode(ServerName name, SimulatedDisk disk) {
    this.name = name;
    this.disk = disk;
    orders = Orders.none(name);
  }

  /** A paused node counts, since it may wake at any moment. */
  Stream<Held> serving() {
    return isRunning && hasSession
        ? regions.values().stream().filter(held -> held.assignment.online())
        : Stream.empty();
  }

  boolean hasHadOrders() {
    return orders.version() > 0;
  }

  Report obey(Orders received, BooleanSupplier openingFails) {
    orders = orders.orLater(received);
    orders
        .superseded(regions.values().stream().map(held -> held.assignment).toList())
        .forEach(old -> regions.remove(old.region().id()));
    Map<Long, Long> recovered = new HashMap<>();
    Map<Long, BasaltException> failures = new HashMap<>();
    for (Assignment assignment : orders.assignments()) {
      long id = assignment.region().id();
      if (!regions.containsKey(id) && openingFails.getAsBoolean()) {
        failures.put(id, ErrorCode.UNAVAILABLE.exception("The disk failed."));
        continue;
      }
      Held held = regions.computeIfAbsent(id, absent -> open(assignment));
      held.assignment = assignment;
      if (!assignment.placement().logs().isEmpty() && !held.needsFormerLogs) {
        recovered.put(id, assignment.epoch());
      }
    }
    return new Report(recovered, failures);
  }

  private Held open(Assignment assignment) {
    Held held = new Held();
    held.writes.addAll(disk.claim(assignment.region(), assignment.epoch()));
    for (ServerName former : assignment.placement().logs()) {
      held.needsFormerLogs |= held.writes.addAll(disk.logged(former, assignment.region()));
    }
    return held;
  }

  void write(Held held, Write write) {
    disk.log(name, held.assignment.region(), write);
    held.writes.add(write);
  }

  boolean flush(List<RegionInfo> wanted) {
    for (RegionInfo region : wanted) {
      Held held = regions.get(region.id());
      if (held == null) {
        throw ErrorCode.NOT_SERVING.exception("Region %s is not held.", region);
      }
      disk.publish(region, held.assignment.epoch(), held.writes);
      held.needsFormerLogs = false;
    }
    return true;
  }

  void flushAll() {
    flush(regions.values().stream().map(held -> held.assignment.region()).toList());
  }
}

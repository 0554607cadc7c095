package basalt.client;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.BasaltException;
import basalt.api.Bucket;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.RegionInfo;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.api.admin.Admin;
import basalt.wire.client.ClientRuntime;
import basalt.wire.client.PageSize;
import basalt.wire.client.RegionRoute;
import basalt.wire.client.TablePosition;
import basalt.wire.client.Transport;
import basalt.wire.request.Deadline;
import basalt.wire.request.EndpointCall;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One table in memory, whose regions can be replaced and whose calls fail as a test says. */
final class ScriptedTransport implements Transport {
  static final TableName TABLE = TableName.of("t");

  /** Each page has so many cells, so it may end inside a row. */
  private static final int PAGE_CELLS = 3;

  final NavigableMap<Bytes, List<Cell>> rows = new ConcurrentSkipListMap<>();
  final List<Routed<Write>> attempts = new CopyOnWriteArrayList<>();
  final AtomicInteger lookups = new AtomicInteger();
  final Map<Long, Deque<Cell>> scanners = new ConcurrentHashMap<>();

  /** Is told of each row that is about to be read or written, and may throw. */
  volatile Consumer<Bytes> beforeRow = row -> {};

  private final ClientRuntime runtime = ClientRuntime.remote();
  private final AtomicLong lastId = new AtomicLong();
  private volatile List<RegionInfo> regions = List.of();

  /** Replaces all regions by new ones that meet at these keys. */
  void layOut(int buckets, String... boundaries) {
    List<Bytes> keys =
        Stream.of(List.of(""), List.of(boundaries), List.of(""))
            .flatMap(List::stream)
            .map(Bytes::of)
            .toList();
    List<RegionInfo> made = new ArrayList<>();
    for (Bucket bucket : Bucket.all(buckets)) {
      for (int i = 1; i < keys.size(); i++) {
        made.add(
            new RegionInfo(
                TABLE,
                new KeyRange(keys.get(i - 1), keys.get(i)),
                lastId.incrementAndGet(),
                bucket));
      }
    }
    regions = made;
  }

  /** Fails the next so many reads or writes of a row. */
  void fail(String row, int times, ErrorCode code) {
    AtomicInteger left = new AtomicInteger(times);
    beforeRow =
        key -> {
          if (key.equals(Bytes.of(row)) && left.getAndDecrement() > 0) {
            throw code.exception("As planned.");
          }
        };
  }

  private RegionInfo serving(RegionRoute route) {
    if (!regions.contains(route.region())) {
      throw ErrorCode.NOT_SERVING.exception("The region has gone.");
    }
    return route.region();
  }

  @Override
  public ClientRuntime runtime() {
    return runtime;
  }

  @Override
  public Admin admin(Retrier retrier) {
    throw new AssertionError("Reads and writes need no admin.");
  }

  @Override
  public CompletableFuture<RegionRoute> locate(
      TableName table, TablePosition position, Deadline deadline) {
    lookups.incrementAndGet();
    return completedFuture(
        RegionRoute.to(
            regions.stream().filter(position::isIn).findFirst().orElseThrow(), "node:1"));
  }

  @Override
  public CompletableFuture<Row> get(RegionRoute route, Get get, Deadline deadline) {
    return completedFuture(read(route, get));
  }

  private Row read(RegionRoute route, Get get) {
    assertThat(serving(route).holds(get.row())).isTrue();
    beforeRow.accept(get.row());
    return new Row(get.row(), rows.getOrDefault(get.row(), List.of()));
  }

  @Override
  public CompletableFuture<List<Outcome<Row>>> getAll(List<Routed<Get>> gets, Deadline deadline) {
    return each(gets, get -> read(get.route(), get.action()));
  }

  @Override
  public CompletableFuture<List<Outcome<WriteResult>>> writeAll(
      List<Routed<Write>> writes, Deadline deadline) {
    return each(
        writes,
        write -> {
          attempts.add(write);
          Mutation mutation = write.action().mutations().get(0);
          assertThat(serving(write.route()).holds(mutation.row())).isTrue();
          beforeRow.accept(mutation.row());
          rows.put(mutation.row(), mutation.cells());
          return WriteResult.APPLIED;
        });
  }

  /** As on a server, a passing failure also fails the later actions of its region. */
  private static <A, T> CompletableFuture<List<Outcome<T>>> each(
      List<Routed<A>> actions, Function<Routed<A>, T> run) {
    Map<RegionRoute, BasaltException> refusing = new HashMap<>();
    List<Outcome<T>> outcomes = new ArrayList<>();
    for (Routed<A> action : actions) {
      BasaltException earlier = refusing.get(action.route());
      try {
        outcomes.add(earlier == null ? new Done<>(run.apply(action)) : new Failed<>(earlier));
      } catch (BasaltException e) {
        if (e.code().isRetriable()) {
          refusing.put(action.route(), e);
        }
        outcomes.add(new Failed<>(e));
      }
    }
    return completedFuture(outcomes);
  }

  @Override
  public CompletableFuture<ScanPage> openScan(
      RegionRoute route, Scan scan, PageSize size, Deadline deadline) {
    RegionInfo region = serving(route);
    long id = lastId.incrementAndGet();
    scanners.put(
        id,
        (scan.reversed() ? rows.descendingMap() : rows)
            .entrySet().stream()
                .filter(row -> region.holds(row.getKey()) && scan.range().contains(row.getKey()))
                .flatMap(row -> row.getValue().stream())
                .collect(Collectors.toCollection(ArrayDeque::new)));
    return nextPage(route, id, 0, scan.limit(), size, deadline);
  }

  @Override
  public CompletableFuture<ScanPage> nextPage(
      RegionRoute route,
      long scannerId,
      long callNumber,
      int rowLimit,
      PageSize size,
      Deadline deadline) {
    serving(route);
    Deque<Cell> left = scanners.remove(scannerId);
    if (left == null) {
      throw ErrorCode.SCANNER_EXPIRED.exception("The scanner is unknown.");
    }
    Map<Bytes, List<Cell>> page = new LinkedHashMap<>();
    for (int i = 0; i < PAGE_CELLS && !left.isEmpty(); i++) {
      beforeRow.accept(left.getFirst().row());
      page.computeIfAbsent(left.getFirst().row(), row -> new ArrayList<>()).add(left.remove());
    }
    boolean isOpen = !left.isEmpty();
    boolean goesOn = isOpen && page.containsKey(left.getFirst().row());
    if (isOpen) {
      scanners.put(scannerId, left);
    }
    List<Row> parts =
        page.entrySet().stream().map(row -> new Row(row.getKey(), row.getValue())).toList();
    return completedFuture(new ScanPage(scannerId, parts, goesOn, isOpen, false));
  }

  /** Answers with the first key of the region. */
  @Override
  public CompletableFuture<Bytes> invoke(RegionRoute route, EndpointCall call, Deadline deadline) {
    return completedFuture(serving(route).range().start());
  }

  @Override
  public void closeScan(RegionRoute route, long scannerId) {
    scanners.remove(scannerId);
  }

  @Override
  public void close() {}
}

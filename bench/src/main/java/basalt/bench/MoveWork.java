package basalt.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/** Moves one region from node to node while stock clients write and read it. */
final class MoveWork {
  private static final int CLIENTS = 4;
  private static final int WARMUP_MOVES = 6;
  private static final int MOVES = 25;
  private static final int CALLS_BETWEEN_MOVES = 20;
  private static final long THINK_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
  private static final TableName TABLE = TableName.valueOf("moving");

  private final Connection connection;
  private final AtomicLongArray calls = new AtomicLongArray(CLIENTS);
  private final AtomicLongArray longestNanos = new AtomicLongArray(CLIENTS);
  private volatile boolean isOver;

  private MoveWork(Connection connection) {
    this.connection = connection;
  }

  /** A stall is one client's longest call during one move. Returns the 99th percentile of them. */
  static double stallMillis(Connection connection) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    MoveWork work = new MoveWork(connection);
    try (Admin admin = connection.getAdmin()) {
      admin.createTable(UserTable.describe(TABLE));
      List<Future<Boolean>> clients =
          IntStream.range(0, CLIENTS)
              .mapToObj(client -> threads.submit(() -> work.call(client)))
              .toList();
      List<Long> stalls = work.moveAround(admin, clients);
      Collections.sort(stalls);
      System.err.printf(
          Locale.ROOT,
          "        the median stall of a move is %.1f ms%n",
          stalls.get(stalls.size() / 2) / 1e6);
      return stalls.get((int) Math.ceil(0.99 * stalls.size()) - 1) / 1e6;
    } finally {
      work.isOver = true;
      threads.shutdown();
      threads.awaitTermination(1, TimeUnit.MINUTES);
    }
  }

  private List<Long> moveAround(Admin admin, List<Future<Boolean>> clients) throws Exception {
    List<ServerName> servers = List.copyOf(admin.getRegionServers());
    byte[] region = admin.getRegions(TABLE).get(0).getEncodedNameAsBytes();
    List<Long> stalls = new ArrayList<>();
    for (int move = -WARMUP_MOVES; move < MOVES; move++) {
      admin.move(region, servers.get(Math.floorMod(move, servers.size())));
      for (int client = 0; client < CLIENTS; client++) {
        for (long goal = calls.get(client) + CALLS_BETWEEN_MOVES; calls.get(client) < goal; ) {
          Meter.check(
              !clients.get(client).isDone() || clients.get(client).get(), "a client has ended");
          LockSupport.parkNanos(THINK_NANOS);
        }
      }
      for (int client = 0; client < CLIENTS; client++) {
        long stall = longestNanos.getAndSet(client, 0);
        if (move >= 0) {
          stalls.add(stall);
        }
      }
    }
    return stalls;
  }

  private boolean call(int client) throws IOException {
    byte[] row = Bytes.toBytes(client);
    try (Table table = connection.getTable(TABLE)) {
      for (long number = 0; !isOver; number++) {
        long start = System.nanoTime();
        if (number % 2 == 0) {
          table.put(new Put(row).addColumn(UserTable.FAMILY, row, Bytes.toBytes(number)));
        } else {
          Meter.check(
              Bytes.toLong(table.get(new Get(row)).value()) == number - 1, "a read is stale");
        }
        longestNanos.accumulateAndGet(client, System.nanoTime() - start, Math::max);
        calls.incrementAndGet(client);
        LockSupport.parkNanos(THINK_NANOS);
      }
    }
    return false;
  }
}

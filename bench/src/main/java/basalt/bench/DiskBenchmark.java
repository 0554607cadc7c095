package basalt.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.Size;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;

/** The size of each server's store files for the same rows, on its defaults. */
final class DiskBenchmark {
  private static final int SMALL_CELLS = 20;

  private DiskBenchmark() {}

  static void run(BenchOptions options) throws Exception {
    Map<Peer, Long> ycsb = new EnumMap<>(Peer.class);
    Map<Peer, Long> small = new EnumMap<>(Peer.class);
    for (Peer peer : Peer.values()) {
      try (Running running = Running.start(peer, options);
          Admin admin = running.connection().getAdmin()) {
        ycsb.put(
            peer,
            flushedBytes(
                new UserTable(running.connection(), "usertable", options).loaded(), admin));
        TableName name = TableName.valueOf("small");
        admin.createTable(UserTable.describe(name));
        loadSmallCells(name, running);
        small.put(peer, flushedBytes(name, admin));
      }
    }
    print("YCSB's rows", ycsb, 0.75, options);
    print("rows of twenty 8-byte cells", small, 0.35, options);
  }

  private static void loadSmallCells(TableName name, Running running) throws IOException {
    Random random = new Random(1);
    try (BufferedMutator mutator = running.connection().getBufferedMutator(name)) {
      for (int row = 0; row < running.options().rows; row++) {
        Put put = new Put(Bytes.toBytes("user" + (random.nextLong() >>> 1)));
        for (int cell = 0; cell < SMALL_CELLS; cell++) {
          put.addColumn(
              UserTable.FAMILY, Bytes.toBytes("field" + cell), Bytes.toBytes(random.nextLong()));
        }
        mutator.mutate(put);
      }
    }
  }

  private static long flushedBytes(TableName name, Admin admin) throws IOException {
    admin.flush(name);
    return storedBytes(name, admin);
  }

  /** By the servers' own count, which leaves out files that a compaction has replaced. */
  static long storedBytes(TableName name, Admin admin) throws IOException {
    long megabytes = 0;
    for (ServerName server : admin.getRegionServers()) {
      megabytes +=
          admin.getRegionMetrics(server, name).stream()
              .mapToLong(region -> (long) region.getStoreFileSize().get(Size.Unit.MEGABYTE))
              .sum();
    }
    return megabytes << 20;
  }

  private static void print(
      String rows, Map<Peer, Long> bytes, double target, BenchOptions options) {
    double ours = requireNonNull(bytes.get(Peer.BASALT)) / (double) options.rows;
    double theirs = requireNonNull(bytes.get(Peer.HBASE)) / (double) options.rows;
    System.out.printf(
        Locale.ROOT,
        "%-28s Basalt %,6.0f bytes a row, HBase %,6.0f: %.2f (at most %.2f)%s%n",
        rows,
        ours,
        theirs,
        ours / theirs,
        target,
        ours / theirs > target ? " MISS" : "");
  }
}

package basalt.bench;

import static java.util.Objects.requireNonNull;

import basalt.bench.peer.Launch;
import basalt.bench.peer.ServerProcess;
import basalt.client.Basalt;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.fs.FileUtil;

/** A database other than HBase to measure Basalt beside, on the same rows. */
enum Yardstick {
  /** Both in this process. One thread against two shows whether anything holds a second core up. */
  ROCKSDB("RocksDB", 1) {
    @Override
    Map<String, Sample> measure(boolean isBasalt, Path folder, BenchOptions options)
        throws Exception {
      Meter meter = new Meter(List.of(), options, folder);
      // Basalt's defaults give the cache and the memtables about this much each.
      long cacheBytes = (long) (0.27 * (double) Runtime.getRuntime().maxMemory());
      Map<String, Sample> samples = new LinkedHashMap<>();
      // The first round only warms the compiler up.
      for (int threads : new int[] {2, 1, 2}) {
        FileUtil.fullyDelete(folder.toFile());
        try (RowStore store =
            isBasalt ? new BasaltStore(Basalt.open(folder)) : new RocksStore(folder, cacheBytes)) {
          String by = threads == 1 ? ", 1 thread" : ", 2 threads";
          samples.put("load" + by, load(store, threads, meter));
          samples.put("gets" + by, get(store, threads, meter));
          samples.put("scan" + by, scan(store, threads, meter));
        }
      }
      return samples;
    }
  },

  /** Both as servers, with too little memory for the rows. */
  MARIADB("MariaDB", 10) {
    @Override
    Map<String, Sample> measure(boolean isBasalt, Path folder, BenchOptions options)
        throws Exception {
      return measureServer(isBasalt, true, folder, options);
    }
  },
  /** The same, where the system has no memory to cache their files in. */
  MARIADB_UNCACHED("MariaDB", 10) {
    @Override
    Map<String, Sample> measure(boolean isBasalt, Path folder, BenchOptions options)
        throws Exception {
      return measureServer(isBasalt, false, folder, options);
    }
  };

  private static final int BATCH_ROWS = 100;
  private static final int SERVER_MEGABYTES = 512;

  private final String title;

  /** The least that Basalt's rate of writes, divided by the other's, should be. */
  private final double writeTarget;

  Yardstick(String title, double writeTarget) {
    this.title = title;
    this.writeTarget = writeTarget;
  }

  abstract Map<String, Sample> measure(boolean isBasalt, Path folder, BenchOptions options)
      throws Exception;

  void compare(BenchOptions options) throws Exception {
    Path folder = Running.folder("yardstick");
    Map<String, Sample> ours = measure(true, folder, options);
    Map<String, Sample> theirs = measure(false, folder, options);
    FileUtil.fullyDelete(folder.toFile());
    ours.forEach(
        (work, sample) -> {
          Sample other = requireNonNull(theirs.get(work));
          System.out.printf(
              Locale.ROOT,
              "%-22s Basalt %,10.0f rows/s  %s %,10.0f  %s%n",
              work,
              sample.perSecond(),
              title,
              other.perSecond(),
              BenchReport.lead(
                  sample.perSecond() / other.perSecond(),
                  work.startsWith("load") ? writeTarget : 1));
        });
  }

  private static Map<String, Sample> measureServer(
      boolean isBasalt, boolean isCached, Path folder, BenchOptions options) throws Exception {
    FileUtil.fullyDelete(folder.toFile());
    Launch launch =
        isBasalt
            ? Peer.BASALT.launch(folder, options.withHeap(SERVER_MEGABYTES))
            : MariaStore.launch(folder, SERVER_MEGABYTES, isCached);
    int port = launch.ports().rpc();
    ServerProcess server = new ServerProcess(launch, Path.of(folder + ".log"));
    Callable<RowStore> emptyTable =
        () ->
            isBasalt
                ? new BasaltStore(Basalt.connect("localhost:" + port))
                : new MariaStore(port, options.threads);
    try (CacheEviction eviction = new CacheEviction()) {
      if (isBasalt && !isCached) {
        eviction.start(folder.resolve("data"));
      }
      Meter meter = new Meter(List.of(server), options, Path.of(folder + ".jfr"));
      // A load cannot warm the compiler up on its own table.
      try (RowStore store = emptyTable.call()) {
        load(store, options.threads, meter);
      }
      try (RowStore store = emptyTable.call()) {
        return measureTable(store, meter);
      }
    } finally {
      server.kill();
    }
  }

  private static Map<String, Sample> measureTable(RowStore store, Meter meter) throws Exception {
    int threads = meter.options().threads;
    Map<String, Sample> samples = new LinkedHashMap<>();
    samples.put("load", load(store, threads, meter));
    samples.put("gets", get(store, threads, meter));
    samples.put("scan", scan(store, 1, meter));
    AtomicLong next = new AtomicLong(meter.options().rows);
    samples.put(
        "load, a row at a time",
        meter.warmUpAndMeasure(
            threads,
            () -> {
              store.put(next.getAndIncrement(), 1);
              return 1;
            }));
    return samples;
  }

  private static Sample load(RowStore store, int threads, Meter meter) throws Exception {
    AtomicLong next = new AtomicLong();
    return meter.measure(
        threads,
        () ->
            () -> {
              long first = next.getAndAdd(BATCH_ROWS);
              int count = (int) Math.max(0, Math.min(BATCH_ROWS, meter.options().rows - first));
              if (count > 0) {
                store.put(first, count);
              }
              return count;
            });
  }

  private static Sample get(RowStore store, int threads, Meter meter) throws Exception {
    return meter.warmUpAndMeasure(
        threads,
        () -> {
          store.get(ThreadLocalRandom.current().nextInt(meter.options().rows));
          return 1;
        });
  }

  private static Sample scan(RowStore store, int threads, Meter meter) throws Exception {
    return meter.warmUpAndMeasure(
        threads,
        () -> {
          Meter.check(store.scan() == meter.options().rows, "a scan has the wrong number of rows");
          return meter.options().rows;
        });
  }
}

package basalt.bench;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** RocksDB with one key for each cell, Bloom filters on the row, and Basalt's memory and syncs. */
final class RocksStore implements RowStore {
  private static final int BLOOM_BITS = 10;
  private static final int MEMTABLES = 4;

  private final Options options;
  private final RocksDB database;
  private final WriteOptions synced;
  private final ReadOptions oneRow;
  private final ReadOptions allRows;

  /** Takes the size of the cache, which is that of all memtables too. */
  RocksStore(Path folder, long cacheBytes) throws RocksDBException {
    RocksDB.loadLibrary();
    options = new Options();
    options
        .setCreateIfMissing(true)
        .setCompressionType(CompressionType.NO_COMPRESSION)
        .setWriteBufferSize(cacheBytes / MEMTABLES)
        .setMaxWriteBufferNumber(MEMTABLES)
        .useFixedLengthPrefixExtractor(NumberedRows.KEY_BYTES)
        .setMemtablePrefixBloomSizeRatio(0.02)
        .setTableFormatConfig(
            new BlockBasedTableConfig()
                .setBlockCache(new LRUCache(cacheBytes))
                .setWholeKeyFiltering(false)
                .setFilterPolicy(new BloomFilter(BLOOM_BITS)));
    database = RocksDB.open(options, folder.toString());
    synced = new WriteOptions().setSync(true);
    oneRow = new ReadOptions().setPrefixSameAsStart(true);
    allRows = new ReadOptions().setTotalOrderSeek(true);
  }

  @Override
  public void put(long first, int count) throws RocksDBException {
    try (WriteBatch batch = new WriteBatch()) {
      for (long number = first; number < first + count; number++) {
        byte[] key = Arrays.copyOf(NumberedRows.key(number), NumberedRows.KEY_BYTES + 1);
        for (int field = 0; field < NumberedRows.FIELDS; field++) {
          key[NumberedRows.KEY_BYTES] = (byte) field;
          batch.put(key, NumberedRows.value(key, field));
        }
      }
      database.write(synced, batch);
    }
  }

  @Override
  public void get(long number) {
    try (RocksIterator cells = database.newIterator(oneRow)) {
      cells.seek(NumberedRows.key(number));
      Meter.check(checkRest(cells) == NumberedRows.FIELDS, "a row lacks fields");
    }
  }

  @Override
  public long scan() {
    try (RocksIterator cells = database.newIterator(allRows)) {
      cells.seekToFirst();
      return checkRest(cells) / NumberedRows.FIELDS;
    }
  }

  private static long checkRest(RocksIterator cells) {
    long count = 0;
    for (; cells.isValid(); cells.next(), count++) {
      byte[] key = cells.key();
      NumberedRows.check(key, key[NumberedRows.KEY_BYTES], cells.value());
    }
    return count;
  }

  @Override
  public void close() {
    List.of(allRows, oneRow, synced).forEach(one -> one.close());
    database.close();
    options.close();
  }
}

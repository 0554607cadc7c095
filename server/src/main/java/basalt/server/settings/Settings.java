package basalt.server.settings;

import static basalt.server.settings.Quantity.COUNT;
import static basalt.server.settings.Quantity.SIZE;
import static basalt.server.settings.Quantity.TIME;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Spelling;
import basalt.server.data.DataLimits;
import basalt.storage.StorageSettings;
import basalt.wire.rpc.RpcLimits;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Every setting that a server has, and the values of one server. Immutable. */
public final class Settings {
  public static final String DEFAULT_DATA = "basalt-data";
  public static final String DEFAULT_ZOOKEEPER_PORT = "2181";
  public static final String DEFAULT_PORT = "16020";
  public static final String DEFAULT_HTTP_PORT = "16010";
  public static final String DEFAULT_THRIFT_PORT = "9090";

  private static final Map<String, Setting<?>> DECLARED = new LinkedHashMap<>();
  private static final Function<String, Integer> PORT_NUMBER =
      COUNT.between("0", "65535").andThen(Math::toIntExact);

  public static final Setting<Path> DATA =
      declare(
          "data",
          DEFAULT_DATA,
          Settings::folder,
          "The data folder. It is created if it is missing.");
  public static final Setting<Integer> ZOOKEEPER_PORT =
      declare(
          "zookeeper.port",
          DEFAULT_ZOOKEEPER_PORT,
          PORT_NUMBER,
          "Where HBase clients find the server. With 0 the system picks a port.");
  public static final Setting<Integer> PORT =
      declare(
          "port",
          DEFAULT_PORT,
          PORT_NUMBER,
          "HBase's RPC, for data and admin calls. With 0 the system picks a port.");
  public static final Setting<Integer> HTTP_PORT =
      declare(
          "http.port", DEFAULT_HTTP_PORT, PORT_NUMBER, "Reserved for HTTP. Nothing listens on it.");
  public static final Setting<Integer> THRIFT_PORT =
      declare(
          "thrift.port",
          DEFAULT_THRIFT_PORT,
          PORT_NUMBER,
          "Reserved for Thrift. Nothing listens on it.");

  public static final Setting<Long> MEMTABLE_BUDGET =
      declare(
          "memtable.budget",
          "30%",
          SIZE.between("1mb", "70%"),
          "The memory of all memtables together. Near it, regions flush and writers slow down.");
  public static final Setting<Long> MEMTABLE_FLUSH_SIZE =
      declare(
          "memtable.flush.size",
          "128mb",
          SIZE.between("1kb", "1tb"),
          "The size at which a region's memtables flush, unless its table sets"
              + " MEMSTORE_FLUSHSIZE.");
  public static final Setting<Long> CACHE_SIZE =
      declare(
          "cache.size", "30%", SIZE.between("0", "70%"), "The memory for blocks of store files.");
  public static final Setting<Long> LOG_MAX_SIZE =
      declare(
          "log.max.size",
          "512mb",
          SIZE.between("64kb", "1tb"),
          "The size of the log past which the regions that pin old segments flush. It bounds"
              + " recovery.");
  public static final Setting<Long> LOG_SEGMENT_SIZE =
      declare(
          "log.segment.size",
          "16mb",
          SIZE.between("16kb", "1gb"),
          "The size of one file of the log.");
  public static final Setting<Long> MAJOR_COMPACTION_INTERVAL =
      declare(
          "compaction.major.interval",
          "7d",
          TIME.between("0", "3650d"),
          "The time between a region's major compactions. With 0 they run only on request.");
  public static final Setting<Long> REGION_MAX_SIZE =
      declare(
          "region.max.size",
          "10gb",
          SIZE.between("1kb", "1024tb"),
          "The size of store files past which a region splits, unless its table sets"
              + " MAX_FILESIZE.");

  public static final Setting<Long> CELL_MAX_SIZE =
      declare(
          "cell.max.size",
          "10mb",
          SIZE.between("1kb", "512mb"),
          "The largest cell that can be written.");
  public static final Setting<Long> ROW_MAX_SIZE =
      declare(
          "row.max.size",
          "8%",
          SIZE.between("1kb", "50%"),
          "The most that a read may hold of one row, and all reads of large rows together. Scans"
              + " that allow partial rows have no such limit.");
  public static final Setting<Long> RPC_MAX_REQUEST_SIZE =
      declare(
          "rpc.max.request.size",
          "256mb",
          SIZE.between("64kb", "1gb"),
          "The largest call. The limit is never above rpc.pending.size.");
  public static final Setting<Long> RPC_PENDING_SIZE =
      declare(
          "rpc.pending.size",
          "10%",
          SIZE.between("1mb", "50%"),
          "The memory of calls in progress, past which clients are told to retry. The same again is"
              + " allowed for unsent replies.");
  public static final Setting<Long> RPC_MAX_CONNECTIONS =
      declare(
          "rpc.max.connections",
          "10000",
          COUNT.between("1", "1000000"),
          "The most client connections at once.");
  public static final Setting<Long> SCAN_LEASE =
      declare(
          "scan.lease",
          "60s",
          TIME.between("100ms", "1d"),
          "How long a scanner stays open with no call.");
  public static final Setting<Long> SCAN_MAX_OPEN =
      declare(
          "scan.max.open",
          "10000",
          COUNT.between("1", "1000000"),
          "The most scanners open at once.");

  public static final Settings DEFAULTS = of(Map.of());

  private final Map<String, String> texts;

  private Settings(Map<String, String> texts) {
    this.texts = Map.copyOf(texts);
  }

  /** Takes values as an operator wrote them, and refuses an unknown key or a bad value. */
  public static Settings of(Map<String, String> texts) {
    texts.forEach(
        (key, text) -> {
          Setting<?> setting = DECLARED.get(key);
          if (setting == null) {
            throw ErrorCode.INVALID_ARGUMENT.exception(
                "There is no setting '%s'. Did you mean %s? All are listed in docs/settings.md.",
                Bytes.of(key).brief(), Spelling.nearest(key, DECLARED.keySet()).orElseThrow());
          }
          setting.parse(text);
        });
    Settings settings = new Settings(texts);
    if (settings.get(MEMTABLE_BUDGET) + settings.get(CACHE_SIZE)
        > Runtime.getRuntime().maxMemory() * 0.8) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Settings %s and %s together may take at most 80%% of the heap. Lower one, or raise -Xmx"
              + " in JAVA_OPTS.",
          MEMTABLE_BUDGET.key(), CACHE_SIZE.key());
    }
    return settings;
  }

  /** Returns a key as it is declared, whatever its case and whichever of . - _ parts its words. */
  public static String normalize(String key) {
    return key.strip().toLowerCase(Locale.ROOT).replace('-', '.').replace('_', '.');
  }

  public <T> T get(Setting<T> setting) {
    return setting.parse(texts.getOrDefault(setting.key(), setting.defaultText()));
  }

  public StorageSettings storage() {
    return new StorageSettings(
        get(MEMTABLE_BUDGET),
        get(MEMTABLE_FLUSH_SIZE),
        get(CACHE_SIZE),
        get(LOG_MAX_SIZE),
        get(LOG_SEGMENT_SIZE),
        Math.toIntExact(get(CELL_MAX_SIZE)),
        Math.min(get(ROW_MAX_SIZE), 1L << 30),
        get(MAJOR_COMPACTION_INTERVAL));
  }

  public RpcLimits rpcLimits() {
    long pendingBytes = get(RPC_PENDING_SIZE);
    return new RpcLimits(
        Math.toIntExact(Math.min(get(RPC_MAX_REQUEST_SIZE), pendingBytes)),
        pendingBytes,
        Math.toIntExact(get(RPC_MAX_CONNECTIONS)));
  }

  public DataLimits dataLimits() {
    return new DataLimits(Math.toIntExact(get(SCAN_LEASE)), Math.toIntExact(get(SCAN_MAX_OPEN)));
  }

  static Collection<Setting<?>> declared() {
    return List.copyOf(DECLARED.values());
  }

  private static <T> Setting<T> declare(
      String key, String defaultText, Function<String, T> parser, String description) {
    Setting<T> setting = new Setting<>(key, defaultText, parser, description);
    DECLARED.put(key, setting);
    return setting;
  }

  private static Path folder(String text) {
    if (text.isEmpty() || text.contains("://") || text.contains("\0")) {
      throw new IllegalArgumentException("takes the path of a local folder, not '" + text + "'.");
    }
    return Path.of(text);
  }
}

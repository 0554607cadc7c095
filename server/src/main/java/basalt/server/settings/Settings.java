package basalt.server.settings;

import static basalt.server.settings.Quantity.COUNT;
import static basalt.server.settings.Quantity.SIZE;
import static basalt.server.settings.Quantity.TIME;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Spelling;
import basalt.master.placement.LoadPolicy;
import basalt.runtime.Heap;
import basalt.server.data.DataLimits;
import basalt.storage.layout.StorageSettings;
import basalt.wire.rpc.RpcLimits;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Every setting that a server has, and the values of one server. Immutable. */
public final class Settings {
  public static final String DEFAULT_DATA = "basalt-data";
  public static final String DEFAULT_ZOOKEEPER_PORT = "2181";
  public static final String DEFAULT_PORT = "16020";
  public static final String DEFAULT_HTTP_PORT = "16010";
  public static final String DEFAULT_THRIFT_PORT = "9090";

  private static final long IN_FLIGHT_BYTES = 96 << 20;
  private static final String HDFS = "hdfs://";
  private static final Pattern ADDRESS = Pattern.compile("([\\w.-]+)(?::(\\d{1,5}))?");
  private static final Map<String, Setting<?>> DECLARED = new LinkedHashMap<>();
  private static final Function<String, Integer> PORT_NUMBER =
      COUNT.between("0", "65535").andThen(Math::toIntExact);

  public static final Setting<String> DATA =
      declare(
          "data",
          DEFAULT_DATA,
          Settings::location,
          "The data folder, or in a cluster hdfs://NAMENODE/PATH. It is created if it is missing.");
  public static final Setting<String> STAGING_FOLDER =
      declare(
          "staging.folder",
          "",
          Settings::absolutePath,
          "The folder from which HBase's bulk load tool may load with the server's own rights, on"
              + " the same file system as the data. A cluster also reads the rest of its HDFS, as"
              + " the caller. By default staging/ in the data folder.");
  public static final Setting<String> HBASE_ROOT_FOLDER =
      declare(
          "hbase.root.folder",
          "",
          Settings::absolutePath,
          "The hbase.rootdir of an HBase that replicates its bulk loads to this database, on the"
              + " same file system as the data. Nodes read those files with their own rights.");
  public static final Setting<String> PEER_LOGIN_FOLDER =
      declare(
          "peer.login.folder",
          "",
          Settings::absolutePath,
          "The local folder of the login files that peers name. By default peers/ in the data"
              + " folder, or in a cluster in the working folder.");
  public static final Setting<String> COPROCESSOR_FOLDER =
      declare(
          "coprocessor.folder",
          "",
          Settings::absolutePath,
          "The only folder from which coprocessors are loaded: a local one, or an hdfs:// address"
              + " on the data's file system. By default coprocessors/ in the data folder.");
  public static final Setting<Long> COPROCESSOR_TIMEOUT =
      declare(
          "coprocessor.timeout",
          "10s",
          TIME.between("10ms", "1d"),
          "How long one call to an observer or a custom filter may take before its request fails.");
  public static final Setting<String> ZOOKEEPER =
      text(
          "zookeeper",
          "The HOST:PORT,... of a ZooKeeper ensemble, which makes this server a node of a"
              + " cluster.");
  public static final Setting<Long> SESSION_TIMEOUT =
      declare(
          "zookeeper.session.timeout",
          "4s",
          TIME.between("500ms", "600s"),
          "How long a node may be silent before the others take over its regions.");
  public static final Setting<Boolean> HDFS_SYNC =
      flag(
          "hdfs.sync",
          true,
          "Whether a write waits for the disks of HDFS (hsync). With false it waits only for the"
              + " memory of every replica (hflush), as in HBase.");
  public static final Setting<String> HDFS_CONFIG =
      text(
          "hdfs.config",
          "The folder of core-site.xml and hdfs-site.xml, as for NameNode HA. If it is empty,"
              + " HADOOP_CONF_DIR names it.");
  public static final Setting<String> LISTEN =
      declare(
          "listen",
          "127.0.0.1",
          String::strip,
          "The address that all ports are on. Any but loopback needs authentication or"
              + " network.trusted.");
  public static final Setting<String> ADVERTISE =
      declare(
          "advertise",
          "",
          Settings::address,
          "The HOST or HOST:PORT at which others reach this server, if that is not where it"
              + " listens.");
  public static final Setting<Boolean> NETWORK_TRUSTED =
      flag(
          "network.trusted",
          false,
          "Declares that whoever can reach the ports may read and change everything.");
  public static final Setting<Boolean> AUTHENTICATION =
      flag(
          "authentication",
          false,
          "Whether callers must prove who they are, and may do only what they were granted. It"
              + " needs tls.key.");
  public static final Setting<Set<String>> ADMINS =
      declare(
          "admins",
          "",
          Settings::names,
          "The users who may do everything, whatever the grants say, with commas between them.");
  public static final Setting<String> TLS_KEY =
      text(
          "tls.key",
          "A PEM file with the node's private key and its certificates. It turns TLS on for every"
              + " port.");
  public static final Setting<String> TLS_TRUST =
      text(
          "tls.trust",
          "A PEM file with the authorities whose certificates identify users and nodes.");
  public static final Setting<Set<String>> TLS_NODES =
      declare(
          "tls.nodes",
          "",
          Settings::names,
          "The common names in the other nodes' certificates, if they differ from this node's"
              + " own.");
  public static final Setting<String> KERBEROS_PRINCIPAL =
      text(
          "kerberos.principal",
          "The node's SERVICE/HOST@REALM, for clients, HDFS and ZooKeeper. _HOST stands for this"
              + " machine.");
  public static final Setting<String> KERBEROS_KEYTAB =
      text("kerberos.keytab", "The file with that principal's keys.");
  public static final Setting<Long> DELEGATION_TOKEN_LIFE =
      declare(
          "delegation.token.life",
          "7d",
          TIME.between("1s", "365d"),
          "How long a delegation token holds. It cannot be renewed.");
  public static final Setting<List<ProxyRule>> PROXY_USERS =
      declare(
          "proxy.users",
          "",
          text -> list(text).stream().map(ProxyRule::parse).toList(),
          "Who may act as whom, by Kerberos or REST, as rules such as `oozie as ada @staff from"
              + " 10.0.0.0/24`, with commas between them.");
  public static final Setting<String> ZOOKEEPER_LOGIN =
      declare(
          "zookeeper.login",
          "none",
          Settings::zooKeeperLogin,
          "How a node logs in to its ensemble: none, kerberos or certificate. After a login, others"
              + " can only read its znodes.");
  public static final Setting<String> AUDIT_FILE =
      text(
          "audit.file",
          "The audit log. By default audit.log in the data folder, and in a cluster"
              + " basalt-audit-PORT.log in the working folder.");
  public static final Setting<Integer> ZOOKEEPER_PORT =
      declare(
          "zookeeper.port",
          DEFAULT_ZOOKEEPER_PORT,
          PORT_NUMBER,
          "Where HBase clients find a server that is alone. With 0 the system picks a port.");
  public static final Setting<Integer> PORT =
      declare(
          "port",
          DEFAULT_PORT,
          PORT_NUMBER,
          "HBase's RPC, for data and admin calls. With 0 the system picks a port.");
  public static final Setting<Integer> HTTP_PORT =
      declare(
          "http.port",
          DEFAULT_HTTP_PORT,
          PORT_NUMBER,
          "The console, metrics, REST and JDBC. If it is not set and `port` is not the default, the"
              + " system picks one.");
  public static final Setting<Integer> THRIFT_PORT =
      declare(
          "thrift.port",
          DEFAULT_THRIFT_PORT,
          PORT_NUMBER,
          "HBase's Thrift APIs. If it is not set and `port` is not the default, the system picks"
              + " one.");
  public static final Setting<Integer> THRIFT_VERSION =
      declare(
          "thrift.version",
          "1",
          COUNT.between("1", "2").andThen(Math::toIntExact),
          "What `getThriftServerType` answers as a connection's first call. The port serves both"
              + " APIs either way.");
  public static final Setting<List<String>> HTTP_HOSTS =
      declare(
          "http.hosts",
          "",
          Settings::list,
          "Further names, as NAME,..., by which the HTTP port may be called without TLS. IP"
              + " addresses, localhost and the names in `listen` and `advertise` always may.");

  public static final Setting<Long> MEMTABLE_BUDGET =
      declare(
          "memtable.budget",
          "30%",
          SIZE.between("1mb", "70%"),
          "The memory of all memtables together. Near it, regions flush and writers slow down. The"
              + " default is of the heap less 96 MB, or of half a heap under 192 MB.");
  public static final Setting<Long> MEMTABLE_FLUSH_SIZE =
      declare(
          "memtable.flush.size",
          "128mb",
          SIZE.between("1kb", "1tb"),
          "The size at which a region's memtables flush, unless its table sets"
              + " MEMSTORE_FLUSHSIZE.");
  public static final Setting<Long> CACHE_SIZE =
      declare(
          "cache.size",
          "30%",
          SIZE.between("0", "70%"),
          "The memory for blocks of store files, and for SQL's columns. Its default is reckoned in"
              + " the same way.");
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

  public static final Setting<Long> LOAD_SPLIT_RATE =
      declare(
          "load.split.rate",
          "500",
          COUNT.between("0", "1000000000"),
          "The requests a second from which a node with more than its share has regions split by"
              + " load. With 0 none are.");
  public static final Setting<Long> LOAD_MERGE_DELAY =
      declare(
          "load.merge.delay",
          "300s",
          TIME.between("1s", "3650d"),
          "How long neighbours that load splitting made must be cold before they merge again.");
  public static final Setting<Boolean> TRAFFIC_SAMPLING =
      flag(
          "traffic.sampling",
          true,
          "Whether the node samples its requests, for hotspots and for splitting by load.");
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
          "The most that a read may hold of one row; scans that allow partial rows have no such"
              + " limit. It is also the most that idle scanners together hold of files.");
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

  public static final Setting<Long> GATEWAY_MAX_CONNECTIONS =
      declare(
          "gateway.max.connections",
          "1000",
          COUNT.between("1", "100000"),
          "The most connections to the HTTP port at once, and again to the Thrift port.");
  public static final Setting<Long> GATEWAY_MAX_SCANNERS =
      declare(
          "gateway.max.scanners",
          "1000",
          COUNT.between("1", "1000000"),
          "The most REST and Thrift scanners open at once. One that is unused for twice scan.lease"
              + " is closed.");
  public static final Setting<Long> GATEWAY_MAX_MESSAGE_SIZE =
      declare(
          "gateway.max.message.size",
          "32mb",
          SIZE.between("64kb", "1gb"),
          "The largest HTTP body or Thrift call.");
  public static final Setting<Long> GATEWAY_MEMORY =
      declare(
          "gateway.memory",
          "12%",
          SIZE.between("1mb", "50%"),
          "The memory of HTTP and Thrift calls and scanners together, past which callers are told"
              + " to retry.");
  public static final Setting<Long> SLOW_REQUEST_TIME =
      declare(
          "slow.request.time",
          "250ms",
          TIME.between("0", "1d"),
          "The time from which a request is listed as slow.");
  public static final Setting<Long> SCRUB_INTERVAL =
      declare(
          "scrub.interval",
          "7d",
          TIME.between("0", "3650d"),
          "The time between the starts of two scrubs, which check all store files. The first comes"
              + " within 10 minutes of the start. With 0 there are none.");
  public static final Setting<Long> SCRUB_RATE =
      declare(
          "scrub.rate",
          "4mb",
          SIZE.between("1kb", "1tb"),
          "How much the scrub reads in a second, before compression.");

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
    if (settings.get(MEMTABLE_BUDGET) + settings.get(CACHE_SIZE) > Heap.MAX_BYTES * 0.8) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Settings %s and %s together may take at most 80%% of the heap. Lower one, or raise -Xmx"
              + " in JAVA_OPTS.",
          MEMTABLE_BUDGET.key(), CACHE_SIZE.key());
    }
    settings.requireWith(settings.get(AUTHENTICATION), AUTHENTICATION, TLS_KEY);

    settings.requireWith(
        settings.get(ZOOKEEPER_LOGIN).equals("certificate"), ZOOKEEPER_LOGIN, TLS_KEY);
    settings.requireWith(
        settings.get(ZOOKEEPER_LOGIN).equals("kerberos"), ZOOKEEPER_LOGIN, KERBEROS_PRINCIPAL);
    settings.requireTogether(TLS_KEY, TLS_TRUST);
    settings.requireTogether(KERBEROS_PRINCIPAL, KERBEROS_KEYTAB);
    return settings;
  }

  private void requireTogether(Setting<String> one, Setting<String> other) {
    requireWith(!get(one).isEmpty(), one, other);
    requireWith(!get(other).isEmpty(), other, one);
  }

  private void requireWith(boolean isUsed, Setting<?> used, Setting<?> needed) {
    if (isUsed && get(needed).equals(needed.parse(needed.defaultText()))) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Setting %s needs %s too. See docs/security.md.", used.key(), needed.key());
    }
  }

  /** Returns a key as it is declared, whatever its case and whichever of . - _ parts its words. */
  public static String normalize(String key) {
    return key.strip().toLowerCase(Locale.ROOT).replace('-', '.').replace('_', '.');
  }

  public <T> T get(Setting<T> setting) {
    return setting.parse(texts.getOrDefault(setting.key(), setting.defaultText()));
  }

  /** Whether the data is on HDFS, which other nodes share. Refuses settings that are half that. */
  public boolean isClustered() {
    boolean isOnHdfs = get(DATA).startsWith(HDFS);
    if (isOnHdfs == get(ZOOKEEPER).isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A node of a cluster needs both --zookeeper HOSTS and --data hdfs://NAMENODE/PATH. A"
              + " single server needs neither.");
    }
    return isOnHdfs;
  }

  /** Returns the data folder of a server that is alone. */
  public Path dataFolder() {
    if (isClustered()) {
      throw ErrorCode.INVALID_ARGUMENT.exception("%s is not a local folder.", get(DATA));
    }
    return Path.of(get(DATA));
  }

  /** Returns the address to listen on, and refuses one that would expose the data unasked. */
  public InetAddress listenAddress() {
    InetAddress address;
    try {
      address = InetAddress.getByName(get(LISTEN));
    } catch (UnknownHostException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Setting listen takes an address of this machine, not '%s'.", get(LISTEN));
    }
    if (!address.isLoopbackAddress() && !get(NETWORK_TRUSTED) && !get(AUTHENTICATION)) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Listening on %s lets whoever can reach it read and change everything. Turn"
              + " authentication on with 'basalt secure', or if the network is trusted, add --set"
              + " network.trusted=true.",
          get(LISTEN));
    }
    return address;
  }

  /** Returns where others reach a server that listens here. */
  public InetSocketAddress advertised(InetAddress listening, int port) throws UnknownHostException {
    Matcher given = ADDRESS.matcher(get(ADVERTISE));
    if (given.matches()) {
      return InetSocketAddress.createUnresolved(
          given.group(1), given.group(2) == null ? port : Integer.parseInt(given.group(2)));
    }
    return InetSocketAddress.createUnresolved(
        listening.isAnyLocalAddress()
            ? InetAddress.getLocalHost().getCanonicalHostName()
            : new InetSocketAddress(listening, port).getHostString(),
        port);
  }

  /** Returns the local file that a setting names, if it does. */
  public Optional<Path> file(Setting<String> setting) {
    return Optional.of(get(setting)).filter(path -> !path.isEmpty()).map(Path::of);
  }

  public Path auditFile(int port) {
    return file(AUDIT_FILE)
        .orElseGet(
            () ->
                isClustered()
                    ? Path.of("basalt-audit-" + port + ".log")
                    : dataFolder().resolve("audit.log"));
  }

  public Path peerLoginFolder() {
    return file(PEER_LOGIN_FOLDER)
        .orElseGet(() -> isClustered() ? Path.of("peers") : dataFolder().resolve("peers"));
  }

  /** Returns the node's principal, with this machine's name in place of {@code _HOST}. */
  public Optional<String> kerberosPrincipal() {
    String given = get(KERBEROS_PRINCIPAL);
    try {
      return Optional.of(
              given.contains("/_HOST@")
                  ? given.replace(
                      "/_HOST@",
                      "/"
                          + InetAddress.getLocalHost()
                              .getCanonicalHostName()
                              .toLowerCase(Locale.ROOT)
                          + "@")
                  : given)
          .filter(name -> !name.isEmpty());
    } catch (UnknownHostException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "This machine has no name to put for _HOST: %s", e.getMessage());
    }
  }

  /**
   * By default, it is a share of what is left after the requests in flight, which a small heap
   * feels.
   */
  private long shareOfHeap(Setting<Long> setting) {
    double heap = (double) Heap.MAX_BYTES;
    return texts.containsKey(setting.key())
        ? get(setting)
        : (long) (get(setting) * Math.max(0.5, 1 - IN_FLIGHT_BYTES / heap));
  }

  public StorageSettings storage() {
    return new StorageSettings(
        shareOfHeap(MEMTABLE_BUDGET),
        get(MEMTABLE_FLUSH_SIZE),
        shareOfHeap(CACHE_SIZE),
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

  public LoadPolicy loadPolicy() {
    return new LoadPolicy(get(LOAD_SPLIT_RATE), get(LOAD_MERGE_DELAY), get(REGION_MAX_SIZE));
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

  /** Declares one that takes any text, and is empty by default. */
  private static Setting<String> text(String key, String description) {
    return declare(key, "", String::strip, description);
  }

  private static Setting<Boolean> flag(String key, boolean byDefault, String description) {
    return declare(key, Boolean.toString(byDefault), Settings::parseFlag, description);
  }

  private static String location(String text) {
    if (text.isEmpty() || (text.contains("://") && !text.startsWith(HDFS)) || text.contains("\0")) {
      throw new IllegalArgumentException(
          "takes the path of a local folder or an hdfs:// address, not '" + text + "'.");
    }
    return text;
  }

  private static String absolutePath(String text) {
    if (!text.isEmpty() && !text.matches("(hdfs://[^/]*)?/[^\\x00]*")) {
      throw new IllegalArgumentException("takes an absolute path, not '" + text + "'.");
    }
    return text;
  }

  private static String address(String text) {
    Matcher parts = ADDRESS.matcher(text);
    if (!text.isEmpty()
        && (!parts.matches()
            || (parts.group(2) != null && Integer.parseInt(parts.group(2)) > 0xFFFF))) {
      throw new IllegalArgumentException("takes HOST or HOST:PORT, not '" + text + "'.");
    }
    return text;
  }

  private static List<String> list(String text) {
    return Stream.of(text.split(",", -1))
        .map(String::strip)
        .filter(name -> !name.isEmpty())
        .toList();
  }

  private static Set<String> names(String text) {
    return Set.copyOf(list(text));
  }

  private static String zooKeeperLogin(String text) {
    if (!Set.of("none", "kerberos", "certificate").contains(text)) {
      throw new IllegalArgumentException(
          "takes none, kerberos or certificate, not '" + text + "'.");
    }
    return text;
  }

  private static boolean parseFlag(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException("takes true or false, not '" + text + "'.");
    }
    return Boolean.parseBoolean(text);
  }
}

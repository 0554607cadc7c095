package basalt.bench.peer;

import static java.util.Map.entry;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * How to start one server.
 *
 * @param readyText what it prints once it serves
 */
public record Launch(ProcessBuilder command, String readyText, Ports ports) {
  /** Returns Basalt's server, run by {@code program}: the words that stand for {@code basalt}. */
  public static Launch basalt(List<String> program, Path data, Ports ports, List<String> settings) {
    return basalt(program, data.toString(), ports, settings);
  }

  /** The same, for data that may be on HDFS. */
  public static Launch basalt(
      List<String> program, String data, Ports ports, List<String> settings) {
    List<String> words = new ArrayList<>(program);
    words.addAll(List.of("server", "--data", data));
    words.addAll(List.of("--zookeeper-port", "" + ports.zooKeeper(), "--port", "" + ports.rpc()));
    words.addAll(
        List.of("--http-port", "" + ports.auxiliary(), "--thrift-port", "" + ports.thrift()));
    settings.forEach(setting -> words.addAll(List.of("--set", setting)));
    return new Launch(new ProcessBuilder(words), "Basalt is ready", ports);
  }

  /** Returns standalone Apache HBase with its own defaults, bound to loopback. */
  public static Launch hbase(List<String> javaOptions, Path data, Ports ports) throws IOException {
    return hbase(javaOptions, data, ports, Map.of());
  }

  /** The same, with further settings. */
  public static Launch hbase(
      List<String> javaOptions, Path data, Ports ports, Map<String, Object> settings)
      throws IOException {
    return hbase(
        javaOptions,
        data,
        ports,
        settings,
        "master.HMaster",
        "Master has completed initialization");
  }

  /** Returns it with more jars at the start of its class path. */
  public Launch withJars(String jars) {
    List<String> words = command.command();
    int position = words.indexOf("-cp") + 1;
    words.set(position, jars + File.pathSeparator + words.get(position));
    return this;
  }

  /** Returns one of HBase's programs, named without its root package, with further settings. */
  public static Launch hbase(
      List<String> javaOptions,
      Path data,
      Ports ports,
      Map<String, Object> settings,
      String program,
      String readyText)
      throws IOException {
    Configuration site = new Configuration(false);
    Map.ofEntries(
            entry("hbase.rootdir", data.resolve("root").toUri()),
            entry("hbase.tmp.dir", data.resolve("tmp")),
            entry("hbase.zookeeper.quorum", "127.0.0.1"),
            entry("hbase.zookeeper.property.clientPort", ports.zooKeeper()),
            entry("hbase.master.hostname", "localhost"),
            entry("hbase.master.ipc.address", "127.0.0.1"),
            entry("hbase.master.port", ports.auxiliary()),
            entry("hbase.master.info.port", -1),
            entry("hbase.unsafe.regionserver.hostname", "localhost"),
            entry("hbase.regionserver.ipc.address", "127.0.0.1"),
            entry("hbase.regionserver.port", ports.rpc()),
            entry("hbase.regionserver.info.port", -1),
            // A local folder cannot promise what HBase's log asks of HDFS.
            entry("hbase.unsafe.stream.capability.enforce", false))
        .forEach((key, value) -> site.set(key, value.toString()));
    settings.forEach((key, value) -> site.set(key, value.toString()));
    Path conf = Files.createDirectories(data.resolve("conf"));
    try (OutputStream out = Files.newOutputStream(conf.resolve("hbase-site.xml"))) {
      site.writeXml(out);
    }

    List<String> words = new ArrayList<>(List.of(Checkout.jdkTool("java")));
    words.addAll(javaOptions);
    Stream.of(
            "java.nio",
            "sun.nio.ch",
            "java.lang",
            "java.lang.reflect",
            "java.util",
            "java.util.concurrent",
            "jdk.internal.ref",
            "jdk.internal.misc")
        .forEach(name -> words.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    words.add("-Dorg.apache.hbase.thirdparty.io.netty.tryReflectionSetAccessible=true");
    words.add("-Djava.net.preferIPv4Stack=true");
    String jars = Files.readString(Checkout.file("bench/target/classpath"));
    words.addAll(List.of("-cp", conf + File.pathSeparator + jars));
    words.addAll(List.of("org.apache.hadoop.hbase." + program, "start"));
    return new Launch(new ProcessBuilder(words), readyText, ports);
  }
}

package basalt.acceptance.dist;

import basalt.acceptance.Program;
import basalt.bench.peer.Checkout;
import basalt.bench.peer.Launch;
import basalt.bench.peer.Ports;
import basalt.bench.peer.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The package, unpacked outside the checkout, on a Java that lacks the JDK's tools. */
record Unpacked(Path home) {
  private static final String JAVA_OPTS =
      "-Xmx512m -XX:TieredStopAtLevel=1 --limit-modules"
          + " java.se,jdk.unsupported,jdk.crypto.ec,jdk.management,jdk.net,jdk.security.auth";

  static Unpacked into(Path folder) throws IOException, InterruptedException {
    String name = "basalt-" + System.getProperty("basalt.version");
    Program.succeed(
        new ProcessBuilder(
            "tar",
            "-xzf",
            Checkout.file("dist/target/" + name + ".tar.gz").toString(),
            "-C",
            Files.createDirectories(folder).toString()));
    return new Unpacked(folder.resolve(name));
  }

  String script() {
    return home.resolve("bin/basalt").toString();
  }

  /** Leaves a command nothing of this process's environment, and so no class path. */
  static ProcessBuilder isolated(ProcessBuilder command, Path directory) {
    command.environment().clear();
    command
        .environment()
        .putAll(
            Map.of(
                "PATH",
                "/usr/bin:/bin",
                "JAVA_HOME",
                System.getProperty("java.home"),
                "JAVA_OPTS",
                JAVA_OPTS));
    return command.directory(directory.toFile());
  }

  /** Starts a server on free ports, with its data in {@code basalt-data}. */
  ServerProcess serve(Path directory, String... settings) throws IOException, InterruptedException {
    Launch launch =
        Launch.basalt(List.of(script()), "basalt-data", Ports.free(), List.of(settings));
    isolated(launch.command(), directory);
    return new ServerProcess(launch, directory.resolve("server.log"));
  }

  /** Runs a line that starts a server, but on free ports. */
  static ServerProcess start(String line, Path directory) throws IOException, InterruptedException {
    Ports ports = Ports.free();
    String script =
        "exec env %s --port %d --http-port %d --zookeeper-port 0"
            .formatted(line, ports.rpc(), ports.auxiliary());
    return new ServerProcess(
        new Launch(
            isolated(new ProcessBuilder("sh", "-c", script), directory), "Basalt is ready", ports),
        directory.resolve("other.log"));
  }
}

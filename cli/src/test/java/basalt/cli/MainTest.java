package basalt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.server.Server;
import basalt.server.settings.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class MainTest {
  @TempDir Path folder;

  private final StringWriter errors = new StringWriter();

  @Test
  void optionsBeatSetWhichBeatsTheFile() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("basalt.conf"), "port = 1\nhttp.port = 1\nthrift.port = 1\n");
    Settings settings =
        parse(
            "--config", file.toString(), "--set", "port=2", "--set", "HTTP_PORT=2", "--port", "3");
    assertThat(
            Stream.of(Settings.THRIFT_PORT, Settings.HTTP_PORT, Settings.PORT).map(settings::get))
        .containsExactly(1, 2, 3);
  }

  @Test
  void readsAFileAsEditorsSaveIt() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("basalt.conf"),
            "\uFEFF# Ours\r\n\r\n  Zookeeper-Port: 7  \r\ndata = a\\new\\ünï\r\n");
    assertThat(ConfigFile.read(file))
        .isEqualTo(Map.of("zookeeper.port", "7  ", "data", "a\\new\\ünï"));
    assertThat(Settings.of(Map.of("zookeeper.port", "7  ")).get(Settings.ZOOKEEPER_PORT))
        .isEqualTo(7);
  }

  @Test
  void aBadFileGetsOneLine() throws IOException {
    Path file = folder.resolve("basalt.conf");
    assertFails(2, "does not exist", "--config", file.toString());
    Files.writeString(file, "port = 1\nPORT = 2\n");
    assertFails(2, "twice", "--config", file.toString());
    Files.write(file, new byte[] {-1, -2, 'p', 0});
    assertFails(2, "not UTF-8", "--config", file.toString());
  }

  @Test
  void aBadSettingGetsOneLine() {
    assertFails(2, "Did you mean cache.size?", "--set", "cachesize=1mb");
    assertFails(2, "Setting port takes a whole number", "--port", "http");
  }

  @Test
  void aPortInUseGetsOneLineAndLeavesTheFolderFree() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String port = String.valueOf(taken.getLocalPort());
      assertFails(
          1, ":" + port, "--data", folder.toString(), "--port", port, "--zookeeper-port", "0");
      assertFails(
          1, ":" + port, "--data", folder.toString(), "--port", "0", "--zookeeper-port", port);
    }
  }

  @Test
  void aFolderInUseGetsOneLine() throws IOException {
    String[] options = {"--data", folder.toString(), "--port", "0", "--zookeeper-port", "0"};
    try (Server running = Server.start(parse(options))) {
      assertThat(running.zooKeeperPort()).isPositive();
      assertFails(1, "in use by another Basalt", options);
    }
  }

  @Test
  void aFileInPlaceOfTheFolderGetsOneLine() throws IOException {
    Path file = Files.createFile(folder.resolve("file"));
    assertFails(
        1, "data folder", "--data", file.toString(), "--port", "0", "--zookeeper-port", "0");
  }

  private static Settings parse(String... options) {
    return CommandLine.populateCommand(new ServerCommand(), options).settings();
  }

  private void assertFails(int status, String hint, String... options) {
    errors.getBuffer().setLength(0);
    String[] arguments =
        Stream.concat(Stream.of("server"), Stream.of(options)).toArray(String[]::new);
    assertThat(Main.commandLine().setErr(new PrintWriter(errors, true)).execute(arguments))
        .isEqualTo(status);
    assertThat(errors.toString()).contains(hint).hasLineCount(1);
  }
}

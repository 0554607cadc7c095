package basalt.cli;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.client.Basalt;
import basalt.server.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options by which a command reaches a database. */
final class Connection {
  @Option(
      names = "--connect",
      paramLabel = "HOST:PORT",
      split = ",",
      description = "The RPC port of one or more nodes. By default localhost:16020.")
  @Nullable List<String> addresses;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Opens this data folder in process, with no server.")
  @Nullable Path folder;

  Database open() {
    if (folder != null && addresses != null) {
      throw ErrorCode.INVALID_ARGUMENT.exception("Give --connect or --data, not both.");
    }
    if (folder != null) {
      return Basalt.open(folder);
    }
    try {
      return addresses == null
          ? Basalt.connect("localhost:" + Settings.DEFAULT_PORT)
          : Basalt.connect(addresses.toArray(String[]::new));
    } catch (BasaltException e) {
      throw new BasaltException(
          e.code(),
          e.getMessage()
              + "\n"
              + "Start a server with 'basalt server', give its RPC port (not ZooKeeper's) with"
              + " --connect, or open a folder with --data.",
          e);
    }
  }
}

package basalt.acceptance;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** The console with logins, on a single server. */
@EnabledIfEnvironmentVariable(named = Browser.DRIVER, matches = ".+")
class ConsoleSignInIT extends SecuredConsole {
  private Node node;

  @Override
  Reach startNodes(Path folder, List<String> settings) {
    node = new Node("512m", settings.toArray(String[]::new));
    return new Reach(node.ports().rpc(), List.of(node.ports().auxiliary()));
  }

  @Override
  void stopNodes() throws IOException {
    node.close();
  }
}

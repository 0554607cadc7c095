package basalt.cluster;

import basalt.cluster.local.NodeProcess;
import basalt.runtime.NodeRuntime;
import basalt.server.coordination.Coordinator;
import basalt.server.settings.Settings;
import basalt.storage.io.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.stream.Collectors;

/** The program of a node under test. It takes whether to fence, and then settings as KEY=VALUE. */
final class TestedNode {
  private TestedNode() {}

  public static void main(String[] arguments) throws IOException {
    Settings settings =
        Settings.of(
            Arrays.stream(arguments)
                .skip(1)
                .map(one -> one.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
    ClusterNode node =
        Boolean.parseBoolean(arguments[0])
            ? ClusterNode.start(settings, NodeRuntime.system())
            : withoutFencing(settings);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(node)));
    node.awaitReady();
    System.out.println(NodeProcess.ADDRESS_PREFIX + node.name().address());
    Processes.haltAtEndOfInput();
  }

  private static ClusterNode withoutFencing(Settings settings) throws IOException {
    HdfsDisk disk = ClusterNode.openDisk(settings, NodeRuntime.system());
    return new ClusterNode(
        settings,
        ClusterVersion.CURRENT,
        disk,
        without(Disk.class, disk, "fence"),
        coordinator -> without(Coordinator.class, coordinator, "checkLease"));
  }

  private static void stop(ClusterNode node) {
    try {
      node.close();
      Runtime.getRuntime().halt(0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Returns the object with one method that does nothing, and returns its argument if it has one.
   */
  private static <T> T without(Class<T> type, T real, String skipped) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              if (method.getName().equals(skipped)) {
                return arguments == null ? null : arguments[0];
              }
              try {
                return method.invoke(real, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}

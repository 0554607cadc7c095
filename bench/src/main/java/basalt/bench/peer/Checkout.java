package basalt.bench.peer;

import java.nio.file.Path;

/** The source tree that this code was built in, named by the property {@code basalt.root}. */
public final class Checkout {
  private Checkout() {}

  public static Path file(String relative) {
    return Path.of(System.getProperty("basalt.root", "."))
        .resolve(relative)
        .toAbsolutePath()
        .normalize();
  }

  /** Returns a program of the running JDK. */
  public static String jdkTool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }
}

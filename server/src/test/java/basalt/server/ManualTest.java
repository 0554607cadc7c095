package basalt.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Java in the manual compiles and does what it says. */
class ManualTest {
  @Test
  void theClientExampleRuns(@TempDir Path folder) throws Exception {
    String code = Files.readString(Path.of("../docs/java-client.md")).split("```java\n|```\n")[1];
    Path source =
        Files.writeString(
            folder.resolve("Example.java"),
            "import basalt.api.*; import basalt.api.schema.*; import basalt.client.Basalt; import"
                + " java.util.List; public class Example { public static void"
                + " run(java.nio.file.Path folder, java.io.PrintStream out) {"
                + code.replace("System.out", "out")
                + "}}");
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, source.toString()))
        .isZero();
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      loader
          .loadClass("Example")
          .getMethod("run", Path.class, PrintStream.class)
          .invoke(null, folder.resolve("data"), new PrintStream(printed, true, UTF_8));
    }
    assertThat(printed.toString(UTF_8)).isEqualToIgnoringNewLines("ada last came at 3");
  }
}

package basalt.acceptance.languages;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.acceptance.Node;
import basalt.acceptance.Program;
import basalt.bench.peer.Checkout;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Runs if the variable names a Python that has HappyBase. */
@EnabledIfEnvironmentVariable(named = "BASALT_TEST_HAPPYBASE", matches = ".+")
class HappyBaseIT {
  private static String python(String... arguments) throws Exception {
    ProcessBuilder command = new ProcessBuilder(System.getenv("BASALT_TEST_HAPPYBASE"));
    command.command().addAll(List.of(arguments));
    return Program.succeed(command);
  }

  @Test
  void happyBaseAndTheManualsExampleWork() throws Exception {
    try (Node node = new Node()) {
      String port = Integer.toString(node.ports().thrift());
      python(Checkout.file("acceptance/src/test/resources/happybase_check.py").toString(), port);

      String example =
          Files.readString(Checkout.file("docs/rest-thrift.md"))
              .split("```python\n")[1]
              .split("```")[0];
      assertThat(python("-c", example.replace("9090", port)))
          .contains("[(b'ada', {b'v:page': b'/home'})]");
    }
  }
}

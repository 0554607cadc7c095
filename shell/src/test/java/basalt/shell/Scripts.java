package basalt.shell;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Database;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;

/** Runs scripts on a database, and returns what they print. */
record Scripts(Database database) {
  String succeed(String script) {
    return run(script, true);
  }

  String fail(String script) {
    return run(script, false);
  }

  private String run(String script, boolean succeeds) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    int status =
        new Shell(database, new Shell.Output(out, out, false, false, ""))
            .run(new BufferedReader(new StringReader(script)));
    assertThat(status == 0).as("%s", text).isEqualTo(succeeds);
    return text.toString();
  }
}

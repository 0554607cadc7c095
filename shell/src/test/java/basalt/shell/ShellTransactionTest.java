package basalt.shell;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Database;
import basalt.client.Basalt;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShellTransactionTest {
  @Test
  void onlyWhatIsCommittedStays(@TempDir Path folder) {
    try (Database database = Basalt.open(folder)) {
      Scripts scripts = new Scripts(database);
      assertThat(
              scripts.succeed(
                  """
                  create 't', 'f'; put 't', 'old', 'f:q', 'v'
                  begin; deleteall 't', ROWPREFIXFILTER => 'o'; put 't', 'kept', 'f:q', 'v'; scan 't'; commit
                  begin; put 't', 'dropped', 'f:q', 'v'; rollback
                  """))
          .contains("kept")
          .doesNotContain("old");
      assertThat(scripts.fail("begin; put 't', 'left', 'f:q', 'v'")).contains("was not committed");
      assertThat(scripts.fail("commit")).contains("No transaction is open");
      assertThat(scripts.fail("begin; begin")).contains("open already");
      assertThat(scripts.succeed("scan 't'")).contains("kept", "1 row(s)");
    }
  }
}

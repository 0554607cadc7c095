package basalt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HbaseOptionsTest {
  @ParameterizedTest
  @CsvSource({
    "--verify, Give either",
    "--from=localhost:1 --zookeeper=localhost:1, Give either",
    "--from=localhost:1 --znode=/hbase, Give either",
    "--from=localhost, HOST:PORT",
    "--zookeeper=localhost:port, Give ZooKeeper as HOST:PORT",
    "--from=localhost:1 --keytab=k, also takes --server-principal",
    "--from=localhost:1 --server-principal=hbase, SERVICE/HOST@REALM",
    "--from=localhost:1 --server-principal=hbase/_HOST --keytab=k, Give both"
  })
  void optionsThatCannotWorkAreRefusedBeforeAnyCall(
      String options, String reason, @TempDir Path folder) {
    Object[] words = Stream.of(("import hbase t " + options).split(" ")).toArray();
    assertThat(new Commands(folder).run(2, words)).contains(reason);
  }
}

package basalt.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.replication.Peer;
import basalt.api.replication.Replication;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.client.HbaseSource;
import basalt.server.Server;
import basalt.server.settings.Settings;
import basalt.wire.security.Login;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The steps and refusals, with a Basalt as the source. MigrateIT has the real HBase. */
class MigrationTest {
  private static final TableSchema SCHEMA =
      TableSchema.of("t", FamilySchema.of("f").with("VERSIONS", "3"));

  private Server old;
  private Server fresh;
  private HbaseSource hbase;
  private Database basalt;
  private Table source;
  private Table copy;

  private static Server serve(Path folder) throws IOException {
    return Server.start(
        Settings.of(Map.of("data", "" + folder, "port", "0", "zookeeper.port", "0")));
  }

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    old = serve(folder.resolve("old"));
    fresh = serve(folder.resolve("fresh"));
    hbase = HbaseSource.at(List.of(old.name().address()), Login.NONE);
    basalt = fresh.database();
    old.database().admin().createTable(SCHEMA, List.of(Bytes.of("m")));
    source = old.database().table("t");
    copy = basalt.table("t");
    for (String row : List.of("a", "b", "c", "x", "y")) {
      put(source, row, 10, "first");
    }
  }

  @AfterEach
  void stop() {
    hbase.close();
    old.close();
    fresh.close();
  }

  /** Each step is another run's. */
  private Migration run() {
    return new Migration(hbase, basalt, new Progress(note -> {}));
  }

  private void begin(TableName... tables) {
    run().begin(Set.of(tables), () -> "hbase+rpc://" + fresh.name().address(), Map.of());
  }

  private static void put(Table table, String row, long timestamp, String value) {
    table.write(Mutation.put(Bytes.of(row)).at(timestamp).value("f", "q", Bytes.of(value)));
  }

  private static List<Cell> cells(Table table) {
    return table.scan(Scan.ALL.select(TableCopy.EVERY_VERSION)).stream()
        .flatMap(row -> row.cells().stream())
        .toList();
  }

  @Test
  void theFirstVerificationMendsAndLaterOnesOnlyIfAsked() {
    begin();
    assertThat(run().copy().get(Importer.ROWS)).isEqualTo(5);
    put(copy, "a", 10, "other");
    put(copy, "b", 20, "extra");
    copy.write(Mutation.delete(Bytes.of("x")).at(15));
    put(copy, "z", 10, "extra");
    put(source, "c", 5, "old timestamp");

    assertThat(run().verify(false).get(LiveComparison.MENDED)).isEqualTo(4);
    assertThat(cells(copy)).hasSize(6).isEqualTo(cells(source));

    put(copy, "switched", 10, "only here");
    begin();
    assertThat(run().copy().get(Importer.ROWS)).isZero();
    assertThatThrownBy(() -> run().verify(false))
        .hasMessageContaining("Only Basalt has 'only here' in f:q of row 'switched'");
    assertThat(cells(copy)).hasSize(7);
    assertThat(run().verify(true).get(LiveComparison.MENDED)).isOne();
    assertThat(cells(copy)).isEqualTo(cells(source));
  }

  @Test
  void aDifferenceThatWritingCannotEndIsNamed() {
    basalt.admin().createTable(TableSchema.of("t", FamilySchema.of("f")), List.of());
    put(source, "a", 20, "second");
    begin();
    run().copy();

    assertThatThrownBy(() -> run().verify(false))
        .hasMessageContainingAll("Only HBase has 'first' in f:q of row 'a'", "VERSIONS");
  }

  @Test
  void aSaltedCopyFeedsTheSourceUntilTheEnd() {
    basalt.admin().createTable(SCHEMA.with("SALT_BUCKETS", "3"), List.of());
    begin();
    run().copy();
    run().verify(false);
    run().feedBack("hbase+rpc://" + old.name().address(), Map.of());
    put(copy, "new", 10, "from the copy");
    put(source, "late", 10, "from the source");

    assertThat(run().verify(false).get(LiveComparison.MENDED)).isZero();
    put(copy, "last", 10, "from the copy");
    run().finish();
    assertThat(cells(source)).hasSize(8).isEqualTo(cells(copy));
    assertThat(basalt.admin().replication().peers()).isEmpty();
    assertThat(old.database().admin().replication().peers()).isEmpty();
    assertThatThrownBy(() -> run().catchUp()).hasMessageContaining("No migration");
    assertThatThrownBy(this::begin).hasMessageContaining("table t has rows");
  }

  @Test
  void nothingIsSentToAnotherPeerOrCopiedOverRowsInUse() {
    Replication peers = old.database().admin().replication();
    peers.add(Peer.of("other", "hbase+rpc://" + fresh.name().address()).enabled(false));
    assertThatThrownBy(this::begin).hasMessageContaining("its peer other would get it too");
    peers.remove("other");

    begin(SCHEMA.name());
    assertThatThrownBy(() -> begin(TableName.of("u"))).hasMessageContaining("has the tables [t]");
    assertThatThrownBy(() -> run().catchUp()).hasMessageContaining("is disabled");
    run().copy();
    run().verify(false);
    peers.setEnabled(peers.peers().get(0).id(), false);
    assertThatThrownBy(() -> run().copy()).hasMessageContaining("table t has rows");
  }
}

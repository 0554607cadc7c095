package basalt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Mutation;
import basalt.api.TableName;
import basalt.api.access.Action;
import basalt.api.access.Grant;
import basalt.api.access.PolicyChange;
import basalt.api.access.Quota;
import basalt.api.access.Scope;
import basalt.api.admin.Admin;
import basalt.api.admin.Namespace;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseBackupTest {
  private static final TableName ORDERS = TableName.of("SHOP:ORDERS");
  private static final TableName PAUSED = TableName.of("paused");
  private static final Namespace EMPTY =
      new Namespace("empty", new TreeMap<>(Map.of("hbase.namespace.quota.maxtables", "3")));
  private static final Grant GRANT = new Grant("@clerks", Scope.of(ORDERS), Action.parse("RW"));
  private static final Quota QUOTA =
      new Quota("eve", Scope.GLOBAL, Quota.Kind.READ_NUMBER, 9, TimeUnit.SECONDS);
  private static final String ORDER =
      "UPSERT INTO shop.orders (id, item) VALUES (NEXT VALUE FOR ids, '%s');";

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void allIsRestoredIntoAnEmptyDatabase(boolean isContinuous, @TempDir Path folder) {
    Path backups = folder.resolve("backups");
    Object[] backUp =
        isContinuous
            ? new Object[] {"backup", "--all", backups, "--continuous", "--until", "now"}
            : new Object[] {"backup", "--all", backups};
    Commands source = new Commands(folder.resolve("source"));
    source.sql(
        """
        CREATE SCHEMA shop;
        CREATE TABLE shop.orders (id BIGINT PRIMARY KEY, item VARCHAR);
        CREATE SEQUENCE ids;
        """
            + ORDER.formatted("tea"));
    source.with(
        database -> {
          database.admin().createTable(TableSchema.of("paused", FamilySchema.of("f")), List.of());
          database.table(PAUSED).write(Mutation.put(Bytes.of("r")).value("f", "q", Bytes.of("v")));
          database.admin().disableTable(PAUSED);
        });
    source.succeed(backUp);
    source.sql(
        """
        CREATE INDEX by_item ON shop.orders (item);
        CREATE VIEW teas AS SELECT * FROM shop.orders WHERE item = 'tea';
        """
            + ORDER.formatted("jam"));
    source.with(
        database -> {
          database.admin().createNamespace(EMPTY);
          Stream.of(
                  new PolicyChange.Give(GRANT, true),
                  new PolicyChange.Limit(QUOTA),
                  new PolicyChange.SetGroups("eve", List.of("clerks")))
              .forEach(database.admin().access()::change);
        });
    source.succeed(backUp);
    String moment =
        Commands.execute(0, "restore", "--list", backups).replaceAll("(?s).* (\\S+)\\s*$", "$1");
    source.sql("DROP VIEW teas; DROP TABLE shop.orders;");
    source.succeed(backUp);

    Commands target = new Commands(folder.resolve("target"));
    assertThat(target.succeed("restore", "--all", backups, "--to", moment)).contains("tables: 3");
    assertThat(target.sql(ORDER.formatted("ink") + "SELECT * FROM shop.orders;"))
        .containsExactly("1,tea", "2,jam", "3,ink");
    assertThat(target.sql("SELECT id FROM teas;")).containsExactly("1");
    assertThat(target.sql("EXPLAIN SELECT id FROM shop.orders WHERE item = 'jam';").toString())
        .contains("BY_ITEM");
    assertThat(target.sql("SELECT id FROM shop.orders WHERE item = 'jam';")).containsExactly("2");
    target.with(
        database -> {
          Admin admin = database.admin();
          assertThat(admin.namespaces()).contains(EMPTY);
          assertThat(admin.access().grants(Scope.GLOBAL)).contains(GRANT);
          assertThat(admin.access().quotas()).containsExactly(QUOTA);
          assertThat(admin.access().accounts().get(0).groups()).containsExactly("clerks");
          assertThat(admin.snapshots()).isEmpty();
          assertThat(admin.table(PAUSED).enabled()).isFalse();
          admin.enableTable(PAUSED);
        });
    assertThat(target.lines("paused")).containsExactly("r f:q=v");
    target.succeed("restore", "shop.orders", backups, "--to", moment, "--replace");
    target.with(
        database -> assertThat(database.admin().access().grants(Scope.GLOBAL)).contains(GRANT));
    assertThat(target.sql("SELECT id FROM shop.orders;")).containsExactlyInAnyOrder("1", "2");
    assertThat(target.run(1, "restore", "--all", backups))
        .contains("exists, and nothing was restored");
    assertThat(target.succeed("restore", "--all", backups, "--replace")).contains("tables: 2");
  }

  @Test
  void aUserWhoMayReadOnlySomeFamiliesIsRefusedAndGrantsAreRestoredOverTheNetwork(
      @TempDir Path folder) throws IOException {
    try (SecuredNode node = new SecuredNode(folder)) {
      Admin admin = node.inside.admin();
      TableName table = TableName.of("t");
      admin.createTable(TableSchema.of("t", FamilySchema.of("f"), FamilySchema.of("g")), List.of());
      Scope family = Scope.of(table, Bytes.of("f"), Bytes.EMPTY);
      node.grantEve("A", Scope.GLOBAL);
      node.grantEve("R", family);
      Path backups = folder.resolve("backups");
      String server = "--connect=" + node.server.name().address();
      String eve = "--login=" + node.loginFile("eve");

      assertThat(
              Commands.execute(
                  1, "backup", "t", backups, "--continuous", "--until=now", server, eve))
          .contains("takes global R");
      Commands.execute(0, "backup", "--all", backups, server, eve);
      admin.disableTable(table);
      admin.deleteTable(table);
      Commands.execute(0, "restore", "--all", backups, server, eve);
      assertThat(admin.access().grants(family))
          .containsExactly(new Grant("eve", family, Action.parse("R")));
    }
  }
}

package basalt.acceptance;

import static basalt.acceptance.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.api.Table;
import basalt.api.Transaction;
import basalt.api.Write;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.Snapshot;
import basalt.api.replication.Peer;
import basalt.api.schema.ChangeStream;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.client.Basalt;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Every view of the console, in Chromium, on a single server with no logins. */
@EnabledIfEnvironmentVariable(named = Browser.DRIVER, matches = ".+")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ConsoleIT {
  static final String MARKUP = "<img src=x onerror=\"document.title='run'\"></td><b>bold</b>&amp;";

  /** For the README's picture, 65 fills the whole heat map. */
  private static final long PICTURE_SECONDS = Long.getLong("screenshot.seconds", 0);

  private static final int TABLES = Integer.getInteger("console.tables", 60);

  private static Node node;
  private static Database database;
  private static Browser browser;

  @BeforeAll
  static void start(@TempDir Path home) {
    node = new Node("512m", "slow.request.time=" + (PICTURE_SECONDS > 0 ? "100ms" : "0"));
    database = Basalt.connect("localhost:" + node.ports().rpc());
    browser = new Browser(home);
  }

  @AfterAll
  static void stop() throws IOException {
    try {
      browser.close();
      database.close();
    } finally {
      node.close();
    }
  }

  @AfterEach
  void nothingRanOrCameFromOutside() {
    browser.checkClean();
  }

  private static void open(String view) {
    browser.driver.get("http://localhost:" + node.ports().auxiliary() + "/#" + view);
  }

  private static Table create(TableSchema schema, String... splits) {
    database.admin().createTable(schema, Stream.of(splits).map(Bytes::of).toList());
    return database.table(schema.name());
  }

  private static Bytes keyOf(int number) {
    return Bytes.of("order%04d".formatted(number));
  }

  private static void write(Table table, IntStream numbers) {
    Bytes value = Bytes.of("v".repeat(60));
    table
        .writeAll(
            numbers
                .mapToObj(one -> Write.of(Mutation.put(keyOf(one)).value("f", "q", value).build()))
                .toList())
        .forEach(BasaltException::await);
  }

  @Test
  @Order(1)
  void aNewcomerIsLedToAFirstTable() throws IOException {
    open("");
    browser.awaitText(
        "#view",
        "There are no tables yet",
        "basalt shell --connect 127.0.0.1:" + node.ports().rpc(),
        "hbase.zookeeper.quorum=127.0.0.1:" + node.ports().zooKeeper(),
        "jdbc:basalt://localhost:" + node.ports().auxiliary(),
        "happybase.Connection('localhost', " + node.ports().thrift());
    assertThat(browser.texts("#sign-out")).isEmpty();
    browser.shoot("empty");

    browser.press("Open it in SQL");
    browser.press("Run");
    browser.awaitText("#sql-result", "Done in");
    browser.awaitText("#sql-tables", "PEOPLE");
    for (String expected : List.of("2 rows changed", "Blaise")) {
      browser.click("#sql-result a");
      browser.awaitText("#sql-result", "Nothing has been run");
      browser.press("Run");
      browser.awaitText("#sql-result", expected);
    }
  }

  @Test
  void sqlKeepsItsStatementsAndShowsOnlyTheirOwnResults() throws IOException {
    open("sql");
    browser.run("CREATE TABLE s1.t (k INTEGER PRIMARY KEY, note VARCHAR)", "Done in");
    browser.run("USE s1", "Done in");
    browser.awaitText("#sql-schema", "S1");
    browser.run(
        "UPSERT INTO t VALUES (1, '%s'), (2, RPAD('a', 5000) || 'end')"
            .formatted(MARKUP.replace("'", "''")),
        "2 rows changed");
    String query = "SELECT k, note AS \"<b>x</b>\" FROM t";
    browser.run(query, "2 rows", MARKUP, "<b>x</b>");
    assertThat(browser.focusedText()).isEqualTo("Run");
    browser.click("#sql-tables summary");
    browser.shoot("sql");
    browser.press("Open");
    browser.awaitText("dialog pre", "a" + " ".repeat(4999) + "end");
    browser.press("Close");

    browser.run(
        "UPSERT INTO t(k) SELECT a.k+2*b.k+4*c.k+8*d.k+16*e.k+32*f.k+64*g.k+128*h.k FROM t a, t b,"
            + " t c, t d, t e, t f, t g, t h",
        "256 rows changed");
    browser.run(JdbcIT.ENDLESS, "Running");
    assertThat(browser.find("#sql-result").getText()).doesNotContain("256 rows");
    browser.press("Cancel");
    browser.awaitText("#sql-result", "The statement was cancelled");

    browser.driver.navigate().back();
    browser.awaitText("#sql-result", "256 rows changed");
    browser.driver.navigate().back();
    browser.awaitText("#sql-result", MARKUP);
    browser.driver.navigate().refresh();
    browser.awaitText("#sql-history", query, "USE s1");
    assertThat(browser.find("#statement").getDomProperty("value")).isEqualTo(query);
    browser.awaitText("#sql-result", "Nothing has been run");
    browser.find("#statement").sendKeys(Keys.chord(Keys.CONTROL, Keys.ENTER));
    browser.awaitText("#sql-result", "1 to 50 of 258");
    browser.run("SELECT * FROM \"<b>\"", "Failed", "<b>");
  }

  @Test
  void trafficShowsAsRatesAndItsHotSpotByName() throws Exception {
    Table orders =
        create(TableSchema.of("orders", FamilySchema.of("f")), "order25", "order50", "order75");
    write(orders, IntStream.range(0, 10_000));
    database
        .admin()
        .flush(
            database.admin().regions(orders.name()).stream().map(RegionLocation::region).toList());
    open(PICTURE_SECONDS > 0 ? "overview" : "overview/orders?by=reads");

    Instant start = Instant.now().plusSeconds(PICTURE_SECONDS / 2);
    Random random = new Random(1);
    ScheduledExecutorService load = Executors.newSingleThreadScheduledExecutor();
    load.scheduleAtFixedRate(
        () -> {
          int hot = Instant.now().isAfter(start) ? 6 : 0;
          random.ints(12, 0, 10_000).forEach(number -> orders.get(keyOf(number)));
          random.ints(hot, 6100, 6105).forEach(number -> orders.get(keyOf(number)));
          write(orders, random.ints(5, 0, 10_000));
        },
        0,
        10,
        TimeUnit.MILLISECONDS);
    try {
      await().forever().until(() -> Instant.now().isAfter(start.plusSeconds(PICTURE_SECONDS / 2)));
      browser.awaitText("#hottest", "Hottest in orders: order6");
      browser.awaitText("#hot-keys", "order6100", "order6104", "order50");
      eventually(
          () ->
              assertThat(browser.find("#rate-chart .legend").getText())
                  .containsPattern("(?s)get [1-9].*write [1-9]"));
      assertThat(browser.find("#latency-chart .legend").getText())
          .containsPattern("get [\\d.]+ .?s");
      browser.awaitText("#cache-chart .legend", "%");
      browser.awaitText("#nodes", "127.0.0.1:" + node.ports().rpc(), "master", "healthy");
      browser.save("readme");
      browser.shoot("overview");
      browser.click("#heat [name=by] [value=bytes]");
      browser.driver.navigate().refresh();
      browser.awaitText("#hottest", "of the bytes");

      open("tables/orders");
      eventually(
          () ->
              assertThat(browser.texts("#regions [data-title$='/s']"))
                  .hasSize(8)
                  .allMatch(rate -> rate.matches("[1-9].*")));
      browser.shoot("table");
    } finally {
      load.shutdown();
      assertThat(load.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    }
    database.admin().disableTable(orders.name());
    assertThat(node.succeed("status")).containsPattern("orders +disabled +0 +[1-9]");
    open("tables?find=orders");
    browser.awaitText("#table-list", "disabled");
    assertThat(browser.texts("#table-list [data-title=Disk]"))
        .singleElement()
        .asString()
        .matches("[1-9].* [kM]B");
  }

  @Test
  void rowsArePagedBothWaysAndTheAddressHoldsThePlace() throws IOException {
    write(create(TableSchema.of("paged", FamilySchema.of("f"))), IntStream.range(0, 90));
    write(create(TableSchema.of("other", FamilySchema.of("f"))), IntStream.range(0, 2));
    open("rows/paged");
    for (String last : List.of("order0049", "order0074")) {
      browser.press("Next");
      browser.awaitText("#row-list", last);
      assertThat(browser.focusedText()).isEqualTo("Next");
    }
    browser.driver.navigate().refresh();
    browser.awaitText("#row-list", "order0050", "order0074");
    browser.press("Previous");
    browser.awaitText("#row-list", "order0025", "order0049");
    browser.driver.navigate().back();
    browser.awaitText("#row-list", "order0050");

    browser.type("[name=start]", "order0010x");
    browser.type("[name=end]", "order0013", Keys.ENTER);
    browser.awaitText("#not-found", "Row order0010x was not found");
    assertThat(browser.texts(".rows tbody th")).containsExactly("order0011", "order0012");
    browser.driver.navigate().back();
    eventually(() -> assertThat(browser.find("[name=start]").getDomProperty("value")).isEmpty());

    browser.click("[name=match] [value=prefix]");
    browser.type("[name=start]", "order008", Keys.ENTER);
    browser.awaitText("#row-list", "10 rows of paged");
    browser.press("order0083");
    browser.awaitText("#row-list", "1 row of paged");
    browser.click("[name=table] [value=other]");
    browser.awaitText("#row-list", "2 rows of other");
    assertThat(browser.find("[name=start]").getDomProperty("value")).isEmpty();

    open("rows/absent");
    browser.awaitText("#row-list", "absent", "not exist");
    assertThat(browser.texts(".rows")).isEmpty();
  }

  @Test
  void keysAndValuesStayTextAndCanBeSeenWhole() throws IOException {
    String japanese = "長い日本語の文章です。".repeat(2000) + "終";
    String russian = "Путь C:\\Пользователи";
    Table table =
        create(
            TableSchema.of(
                "texts", FamilySchema.of("f").with("VERSIONS", "3"), FamilySchema.of("<b>")),
            MARKUP);
    for (int version = 1; version <= 2; version++) {
      table.write(
          Mutation.put(Bytes.of(MARKUP))
              .at(1_700_000_000_000L + version)
              .value("f", MARKUP, Bytes.of(MARKUP + version)));
    }
    table.write(Mutation.put(Bytes.of(7)).value("f", "count", Bytes.of(42)));
    table.write(
        Mutation.put(Bytes.of(russian))
            .value("f", "é", Bytes.of(russian))
            .value("f", "long", Bytes.of(japanese)));

    open("rows/texts");
    browser.awaitText(
        "#row-list",
        "f:" + MARKUP,
        MARKUP + 2,
        "older",
        MARKUP + 1,
        "\\x00\\x07",
        russian,
        "長い日本語");
    browser.shoot("rows");
    browser.press("Open text");
    eventually(() -> assertThat(browser.texts("dialog pre")).containsExactly(japanese));
    browser.shoot("value");
    browser.find("dialog pre").sendKeys(Keys.ESCAPE);
    eventually(() -> assertThat(browser.focusedText()).startsWith("Open text"));
    browser.press("Open bytes");
    browser.awaitText("dialog", "As a counter it is 42");
    browser.press("Close");
    browser.type("[name=filter]", "PrefixFilter('\\x00')", Keys.ENTER);
    eventually(
        () ->
            assertThat(browser.texts(".rows tbody th"))
                .singleElement()
                .asString()
                .endsWith("\\x07"));

    // A node that has just been busy samples only some requests.
    IntStream.range(0, 500).forEach(again -> table.get(Bytes.of(MARKUP)));
    open("tables/texts");
    browser.awaitText("#view", "<b>");
    browser.awaitText("#regions", MARKUP);
    browser.awaitText("#hot-keys", MARKUP);
    browser.shoot("markup");
    if (PICTURE_SECONDS == 0) {
      table.get(Bytes.of(MARKUP));
      open("overview");
      browser.awaitText("#slow", MARKUP);
    }
  }

  @Test
  void oneOfManyTablesIsFoundAndOpensAtTheTop() throws IOException {
    IntStream.range(0, TABLES)
        .forEach(
            number -> create(TableSchema.of("many%04d".formatted(number), FamilySchema.of("f"))));
    open("tables");
    browser.type("[name=find]", "many");
    browser.awaitText("#table-list", "1 to 50 of " + "%,d".formatted(TABLES));
    browser.setScheme("light");
    browser.shoot("tables");
    browser.setScheme("dark");
    browser.press("Next");
    browser.press("many0059");
    browser.awaitText("#families", "Versions");
    assertThat(browser.focusedText()).isEqualTo("many0059");
    assertThat(browser.driver.executeScript("return scrollY")).isEqualTo(0L);
    browser.driver.navigate().back();
    browser.awaitText("#table-list", "51 to ");
  }

  @Test
  void conflictsStreamsPeersAndBackupsHaveTheirViews(@TempDir Path backups) throws Exception {
    Table table =
        create(
            TableSchema.of("ledger", FamilySchema.of("f").with(FamilySchema.REPLICATION_SCOPE, "1"))
                .with(ChangeStream.RETENTION, "86400"));
    database.admin().replication().add(Peer.of("away", "hbase+rpc://localhost:1").enabled(false));
    Mutation.Builder put = Mutation.put(Bytes.of("счёт<b>")).value("f", "q", Bytes.of("v"));
    try (Transaction loser = database.begin()) {
      loser.table("ledger").get(Bytes.of("счёт<b>"));
      loser.table("ledger").write(put);
      table.write(put);
      assertThatThrownBy(loser::commit).isInstanceOf(BasaltException.class);
    }
    open("transactions");
    browser.awaitText("#conflicts", "row 'счёт<b>' of table ledger");
    browser.shoot("transactions");

    assertThat(
            table
                .changes(table.changePosition().at(Instant.now().minusSeconds(600)))
                .poll(Duration.ofSeconds(30)))
        .hasSize(1);
    open("streams");
    browser.awaitText("#streams", "ledger", "24 h", "up to date");
    browser.shoot("streams");

    open("peers");
    browser.awaitText("#peers", "To away", "disabled", "ledger");
    assertThat(browser.texts("#peers [data-title=Lag]"))
        .singleElement()
        .asString()
        .matches("[1-9].*s");
    database.admin().replication().remove("away");
    database.admin().replication().add(Peer.of("down", "hbase+rpc://localhost:1"));
    table.write(put);
    browser.awaitText("#peers", "To down", "failing", "localhost:1");
    browser.awaitText("#health", "1 problem");
    browser.shoot("peers");
    database.admin().replication().remove("down");

    database.admin().takeSnapshot(Snapshot.of("monday", table.name()));
    node.succeed("backup", "monday", backups);
    open("backups");
    browser.awaitText("#copies", "monday", "ledger", "all files sent");
    browser.awaitText("#snapshots", "monday");
    browser.shoot("backups");
  }

  @Test
  @EnabledIfSystemProperty(named = "applications", matches = "true")
  void aFrozenServerIsNotHealthyAndItsFiguresAreOld() throws Throwable {
    open("overview");
    browser.awaitText("#health", "Healthy");
    Browser.whileFrozen(
        node.process().pid(),
        () -> {
          browser.awaitText("#banner", "The server does not answer", "What you see is from");
          browser.awaitText("#nodes", "Old: as of", "unknown");
          assertThat(browser.find("body").getText()).doesNotContainIgnoringCase("healthy");
          browser.shoot("frozen");
        });
    browser.awaitText("#health", "Healthy");
    eventually(() -> assertThat(browser.texts(".old-mark, #banner p")).isEmpty());
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aStoppedServerIsSaidToBeAndRowsRecovers() throws Exception {
    write(create(TableSchema.of("lasting", FamilySchema.of("f"))), IntStream.range(0, 30));
    open("rows/lasting");
    browser.awaitText("#row-list", "order0024");
    node.kill();
    browser.awaitText("#banner", "The server does not answer");
    browser.awaitText("#row-list", "Old: as of", "order0024");
    browser.press("Next");
    browser.awaitText("#row-list", "This will appear when the server answers");
    assertThat(browser.texts(".rows")).isEmpty();
    node.start();
    browser.awaitText("#row-list", "order0029");
    browser.awaitText("#health", "Healthy");
  }
}

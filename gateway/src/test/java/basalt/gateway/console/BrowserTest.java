package basalt.gateway.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Mutation;
import basalt.api.Table;
import basalt.api.Write;
import basalt.api.admin.RegionLocation;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.gateway.TestGateway;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.logging.Level;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/** The console in real Chromium. It leaves screenshots in {@code target/screenshots}. */
@EnabledIfEnvironmentVariable(named = "BASALT_TEST_CHROMEDRIVER", matches = ".+")
class BrowserTest {
  private static final String MARKUP =
      "<img src=x onerror=\"document.title='run'\"></td><b>bold</b>&amp;";

  /** For the README's picture, 65 fills the whole heat map. */
  private static final long PICTURE_SECONDS = Long.getLong("screenshot.seconds", 0);

  private static TestGateway test;
  private static ChromeDriver browser;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    test =
        new TestGateway(
            folder,
            Map.of(
                "slow.request.time",
                PICTURE_SECONDS > 0 ? "100ms" : "0",
                "scrub.interval",
                "1s",
                "scrub.rate",
                "64kb"));
    browser =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(new File(System.getenv("BASALT_TEST_CHROMEDRIVER")))
                .build(),
            // CI runs as root, for whom Chromium has no sandbox. It can resolve no name but the
            // server's.
            new ChromeOptions()
                .addArguments(
                    "--headless",
                    "--no-sandbox",
                    "--disable-dev-shm-usage",
                    "--window-size=1360,1040",
                    "--hide-scrollbars",
                    "--no-proxy-server",
                    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"));
  }

  @AfterAll
  static void stop() {
    try {
      browser.quit();
    } finally {
      test.close();
    }
  }

  @AfterEach
  void nothingRanOrCameFromOutside() {
    assertThat(browser.getTitle()).isEqualTo("Basalt");
    assertThat(browser.findElements(By.cssSelector("main img, main b"))).isEmpty();
    assertThat(
            (List<?>)
                browser.executeScript(
                    "return performance.getEntriesByType('resource').map(one => one.name)"))
        .isNotEmpty()
        .allMatch(name -> name.toString().startsWith(test.url() + "/"));
    assertThat(browser.manage().logs().get(LogType.BROWSER).getAll())
        .noneMatch(
            entry ->
                entry.getLevel().equals(Level.SEVERE)
                    && !entry.getMessage().contains("status of 400"));
  }

  private static void open(String view) {
    browser.get(test.url() + "/#" + view);
  }

  private static WebElement find(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }

  private static void eventually(Runnable assertion) {
    await().atMost(Duration.ofMinutes(1)).ignoreExceptions().untilAsserted(assertion::run);
  }

  private static void awaitText(String selector, String... texts) {
    eventually(() -> assertThat(find(selector).getText()).contains(texts));
  }

  private static void shoot(String name) throws IOException {
    Files.write(
        Files.createDirectories(Path.of("target/screenshots")).resolve(name + ".png"),
        browser.getScreenshotAs(OutputType.BYTES));
  }

  @Test
  void theOverviewShowsLiveTrafficAndItsHotSpot() throws Exception {
    test.database
        .admin()
        .createTable(
            TableSchema.of("orders", FamilySchema.of("f")),
            Stream.of("order25", "order50", "order75").map(Bytes::of).toList());
    Table orders = test.database.table("orders");
    IntFunction<Bytes> key = number -> Bytes.of("order%04d".formatted(number));
    IntFunction<Write> write =
        number ->
            Write.of(
                Mutation.put(key.apply(number)).value("f", "q", Bytes.of("v".repeat(500))).build());
    orders
        .writeAll(IntStream.range(0, 10_000).mapToObj(write).toList())
        .forEach(BasaltException::await);
    test.database
        .admin()
        .flush(
            test.database.admin().regions(orders.name()).stream()
                .map(RegionLocation::region)
                .toList());
    open("overview");

    long millis = 1000 * PICTURE_SECONDS;
    long start = System.currentTimeMillis();
    Random random = new Random(1);
    ScheduledExecutorService load = Executors.newSingleThreadScheduledExecutor();
    load.scheduleAtFixedRate(
        () -> {
          boolean isHot = System.currentTimeMillis() - start > millis / 2;
          random.ints(60, 0, 10_000).forEach(number -> orders.get(key.apply(number)));
          random.ints(isHot ? 40 : 0, 6100, 6200).forEach(number -> orders.get(key.apply(number)));
          orders
              .writeAll(random.ints(15, 0, 10_000).mapToObj(write).toList())
              .forEach(BasaltException::await);
        },
        0,
        10,
        TimeUnit.MILLISECONDS);
    try {
      await().forever().until(() -> System.currentTimeMillis() - start >= millis);
      awaitText("#heat p", "Hottest in orders: order6");
      eventually(
          () ->
              assertThat(find("#rate-chart .legend").getText())
                  .containsPattern("get [1-9].*write [1-9]"));
      eventually(
          () ->
              assertThat(find("#latency-chart .legend").getText())
                  .containsPattern("get [\\d.]+ .?s"));
      awaitText("#cache-chart .legend", "%");
      awaitText("#nodes", test.server.name().address(), "master", "healthy");
      awaitText("#tasks", "scrub");
      shoot("overview");
      find("#heat-form [name=by] option:last-child").click();
      awaitText("#heat p", "of the bytes");
    } finally {
      load.shutdown();
      assertThat(load.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    }

    open("tables/orders");
    awaitText("#table-detail", "Families of orders", "order50", "open", "MB");
    shoot("tables");
    test.database.admin().disableTable(orders.name());
    awaitText("#table-detail", "closed");

    test.database.admin().enableTable(orders.name());
    open("rows/orders");
    awaitText("#row-list", "order0024");
    find("#next-rows").click();
    awaitText("#row-list", "order0025", "order0049");
    open("sql");
    test.database.admin().disableTable(orders.name());
  }

  @Test
  void aPeerThatIsDownIsShownWithTheCause() throws IOException {
    test.addPeerThatIsDown();
    try {
      test.table.write(Mutation.delete(Bytes.of("absent")));
      open("overview");
      awaitText("#peers", "away", "localhost:1");
      shoot("peers");
    } finally {
      test.database.admin().replication().remove("away");
    }
    eventually(() -> assertThat(find("#peers-section").isDisplayed()).isFalse());
  }

  @Test
  void markupInKeysAndValuesStaysText() throws IOException {
    test.database.admin().addFamily(test.table.name(), FamilySchema.of("<b>"));
    test.database
        .admin()
        .split(
            test.database.admin().regions(test.table.name()).get(0).region(),
            Optional.of(Bytes.of(MARKUP)));
    for (int version = 1; version <= 2; version++) {
      test.table.write(
          Mutation.put(Bytes.of(MARKUP))
              .at(1_700_000_000_000L + version)
              .value("f", MARKUP, Bytes.of(MARKUP + version)));
    }
    test.table.write(
        Mutation.put(Bytes.of(7))
            .value("f", "é", Bytes.of("</script><script>document.title='run'</script>")));

    open("rows/t");
    awaitText(
        "#row-list",
        "f:" + MARKUP,
        MARKUP + 2,
        "older",
        MARKUP + 1,
        "\\x00\\x07",
        "f:é",
        "<script>");
    shoot("rows");
    open("tables/t");
    awaitText("#table-detail", MARKUP, "<b>");
    IntStream.range(0, 200).forEach(again -> test.table.get(Bytes.of(MARKUP)));
    open("overview");
    eventually(() -> find("#heat-form option[value=t]").click());
    awaitText("#heat p", MARKUP);
    awaitText("#slow", MARKUP);
    find("#heat-form option").click();
  }

  @Test
  void theSqlBoxRunsStatements() throws IOException {
    open("sql");
    run("CREATE TABLE notes (id INTEGER PRIMARY KEY, note VARCHAR)", "0 rows changed");
    run("UPSERT INTO notes VALUES (1, '" + MARKUP.replace("'", "''") + "');", "1 row changed");
    run("SELECT * FROM \"<b>\"", "<b>");
    run("SELECT id, note AS \"<b>x</b>\" FROM notes", MARKUP);
    shoot("sql");
    run("CREATE TABLE s1.notes (id INTEGER PRIMARY KEY)", "0 rows changed");
    run("UPSERT INTO s1.notes VALUES (1), (2)", "2 rows changed");
    run("USE s1", "0 rows changed");
    awaitText("#sql-schema", "S1");
    run("DELETE FROM notes", "2 rows changed");
  }

  private static void run(String sql, String expected) {
    eventually(() -> find("textarea").clear());
    find("textarea").sendKeys(sql);
    find("#sql-form button").click();
    awaitText("#sql-result", expected);
  }
}

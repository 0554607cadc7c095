package basalt.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import basalt.bench.peer.Checkout;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/**
 * Real Chromium, on the console. It leaves screenshots in {@code acceptance/target/screenshots}.
 */
final class Browser implements AutoCloseable {
  static final String DRIVER = "BASALT_TEST_CHROMEDRIVER";
  private static final int PHONE = 390;
  private static final int DESKTOP = 1360;

  /** The narrowest at which a listing has columns. */
  private static final int LAPTOP = 1101;

  final ChromeDriver driver;

  /** Takes an empty folder as its home. */
  Browser(Path home) {
    // It can resolve no name but the server's, and shows its certificate without asking.
    ChromeOptions options =
        new ChromeOptions()
            .addArguments(
                "--headless",
                "--disable-dev-shm-usage",
                "--hide-scrollbars",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost")
            .setExperimentalOption(
                "prefs",
                Map.of(
                    "profile.content_settings.exceptions.auto_select_certificate",
                    Map.of(
                        "https://localhost:*,*",
                        Map.of("setting", Map.of("filters", List.of(Map.of()))))));
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(new File(System.getenv(DRIVER)))
                .withEnvironment(Map.of("HOME", home.toString()))
                .build(),
            options);
    resize(DESKTOP, 900);
    setScheme("dark");
  }

  /** Returns one that trusts the authority in a folder of keys, and may have a user's key. */
  static Browser trusting(Path home, Path keys, Optional<String> user)
      throws IOException, InterruptedException {
    String store = "sql:" + Files.createDirectories(home.resolve(".pki/nssdb"));
    Program.succeed("certutil", "-d", store, "-N", "--empty-password");
    Program.succeed("certutil", "-d", store, "-A", "-n", "ca", "-t", "C,,", "-i", keys + "/ca.pem");
    if (user.isPresent()) {
      String key = home + "/key.p12";
      String pem = keys + "/" + user.get() + ".pem";
      Program.succeed("openssl", "pkcs12", "-export", "-in", pem, "-out", key, "-passout", "pass:");
      Program.succeed("pk12util", "-d", store, "-i", key, "-W", "");
    }
    return new Browser(home);
  }

  void resize(int width, int height) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  void setScheme(String scheme) {
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }

  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  List<String> texts(String selector) {
    return ((List<?>)
            driver.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(one => one.innerText)",
                selector))
        .stream().map(Object::toString).toList();
  }

  String focusedText() {
    return driver.switchTo().activeElement().getText();
  }

  static void eventually(ThrowingRunnable assertion) {
    await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .atMost(Duration.ofSeconds(Long.getLong("browser.seconds", 60)))
        .ignoreExceptions()
        .untilAsserted(assertion);
  }

  void awaitText(String selector, String... texts) {
    eventually(() -> assertThat(String.join("\n", texts(selector))).contains(texts));
  }

  void click(String selector) {
    eventually(() -> find(selector).click());
  }

  /** Presses a button or follows a link by the keyboard. */
  void press(String text) {
    By target =
        By.xpath(
            "(//button|//a)[starts-with(., \"%s\")][not(@aria-disabled='true')]".formatted(text));
    eventually(() -> driver.findElement(target).sendKeys(Keys.ENTER));
  }

  void type(String selector, CharSequence... keys) {
    eventually(() -> find(selector).sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE));
    find(selector).sendKeys(keys);
  }

  /** Runs a statement in the SQL view, and waits for these texts. */
  void run(String sql, String... expected) {
    type("#statement", sql);
    press("Run");
    awaitText("#sql-result", expected);
  }

  /** Takes a picture at each width, and checks that the page needs no scrolling to the side. */
  void shoot(String name) throws IOException {
    for (int width : List.of(PHONE, LAPTOP, DESKTOP)) {
      resize(width, 900);
      assertThat(measure("scrollWidth")).as("width of %s", name).isLessThanOrEqualTo(width);
      if (Boolean.getBoolean("screenshots")) {
        resize(width, Math.min(2000, measure("scrollHeight")));
        save(name + "-" + width);
      }
    }
    resize(DESKTOP, 900);
  }

  private int measure(String property) {
    return ((Number) driver.executeScript("return document.documentElement." + property))
        .intValue();
  }

  void save(String name) throws IOException {
    Files.write(
        Files.createDirectories(Checkout.file("acceptance/target/screenshots"))
            .resolve(name + ".png"),
        driver.getScreenshotAs(OutputType.BYTES));
  }

  /** Checks that no script has failed, no text has become markup, and nothing came from outside. */
  void checkClean() {
    assertThat(driver.getTitle()).endsWith("Basalt");
    assertThat(texts("#view img, #view b, #view script, dialog img, dialog b")).isEmpty();
    assertThat(
            driver.executeScript(
                "return performance.getEntriesByType('resource')"
                    + ".every(one => one.name.startsWith(location.origin + '/'))"))
        .isEqualTo(true);
    assertThat(driver.manage().logs().get(LogType.BROWSER).getAll())
        .noneMatch(
            entry ->
                entry.getLevel().equals(Level.SEVERE)
                    && !entry.getMessage().contains("Failed to load resource"));
  }

  /** Freezes a process that a test has started while it does something. */
  static void whileFrozen(long pid, ThrowingRunnable action) throws Throwable {
    Program.succeed("bash", "-c", "kill -STOP " + pid);
    try {
      action.run();
    } finally {
      Program.succeed("bash", "-c", "kill -CONT " + pid);
    }
  }

  @Override
  public void close() {
    driver.quit();
  }
}

package basalt.server.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  private static final Path PAGE = Path.of("..", "docs", "settings.md");
  private static final String TABLE_HEAD = "| key | default | meaning |\n|---|---|---|\n";

  /** Run with {@code -Dregenerate} to rewrite the page's table. */
  @Test
  void theManualListsEverySetting() throws IOException {
    String page = Files.readString(PAGE);
    String expected =
        Settings.declared().stream()
            .map(
                setting ->
                    "| `%s` | `%s` | %s |\n"
                        .formatted(setting.key(), setting.defaultText(), setting.description()))
            .collect(
                Collectors.joining(
                    "", page.substring(0, page.indexOf(TABLE_HEAD)) + TABLE_HEAD, ""));
    if (System.getProperty("regenerate") != null) {
      Files.writeString(PAGE, expected);
    }
    assertThat(PAGE).as("run this test with -Dregenerate").hasContent(expected);
  }

  @Test
  void everyDefaultIsValid() {
    Settings.declared().forEach(setting -> assertThat(Settings.DEFAULTS.get(setting)).isNotNull());
  }

  @ParameterizedTest
  @CsvSource({"2048, 2048", "64kb, 65536", "' 1.5 MB ', 1572864", "2gb, 2147483648"})
  void readsSizes(String text, long bytes) {
    assertThat(Settings.of(Map.of("region.max.size", text)).get(Settings.REGION_MAX_SIZE))
        .isEqualTo(bytes);
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "250ms, 250", "90m, 5400000", "7d, 604800000"})
  void readsTimes(String text, long millis) {
    assertThat(
            Settings.of(Map.of("compaction.major.interval", text))
                .storage()
                .majorCompactionMillis())
        .isEqualTo(millis);
  }

  @ParameterizedTest
  @CsvSource({
    "cache.sise, 1mb, Did you mean cache.size?",
    "region.max.size, 10 gigs, Did you mean 10gb?",
    "region.max.size, 1.5, Did you mean 1?",
    "region.max.size, large, such as 64mb",
    "region.max.size, -5mb, nearest valid value is 1kb",
    "region.max.size, 99999999999999999999tb, nearest valid value is 1024tb",
    "compaction.major.interval, 7, Did you mean 7s?",
    "compaction.major.interval, 7days, Did you mean 7d?",
    "compaction.major.interval, 5min, Did you mean 5m?",
    "port, 70000, nearest valid value is 65535",
    "data, s3://name/basalt, local folder",
    "cache.size, 60%, at most 80%"
  })
  void refusesWithTheNearestValidChoice(String key, String text, String hint) {
    assertThatThrownBy(() -> Settings.of(Map.of(key, text)))
        .isInstanceOf(BasaltException.class)
        .hasMessageContaining(hint);
  }
}

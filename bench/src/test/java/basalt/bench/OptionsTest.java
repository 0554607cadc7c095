package basalt.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class OptionsTest {
  @Test
  void linesAndModesAreRead() {
    assertThat(parse("--runs 2").mode.lines).isEmpty();
    assertThat(parse("load e --runs 2").mode.lines).containsExactly(Line.LOAD, Line.E);
    assertThat(parse("--shapes --runs 2").mode.shapes).isEmpty();
    assertThat(parse("--sustained 20").mode.sustainedMinutes).isEqualTo(20);
  }

  @Test
  void twoBenchmarksAtOnceAreRefused() {
    assertThatThrownBy(() -> parse("--disk --latency")).hasMessageContaining("mutually exclusive");
    assertThatThrownBy(() -> parse("e --disk")).hasMessageContaining("mutually exclusive");
  }

  private static BenchOptions parse(String words) {
    BenchOptions options = new BenchOptions();
    new CommandLine(options).setCaseInsensitiveEnumValuesAllowed(true).parseArgs(words.split(" "));
    return options;
  }
}

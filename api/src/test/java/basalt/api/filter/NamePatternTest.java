package basalt.api.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NamePatternTest {
  @Test
  void matchesOnlyWholeNames() {
    assertThat(Stream.of("ab", "abc", "cd", "bcd").filter(NamePattern.compile("ab|cd")))
        .containsExactly("ab", "cd");
    assertThat(Stream.of("log_1", "a_log", "é").filter(NamePattern.compile(".*log|.")))
        .containsExactly("a_log", "é");
  }

  @Test
  void refusesMalformedAndRunawayExpressions() {
    assertThatThrownBy(() -> NamePattern.compile("a)(b")).hasMessageContaining("malformed");
    assertThatThrownBy(() -> NamePattern.compile("(.*a){20}b").test("a".repeat(200)))
        .hasMessageContaining("backtracks");
  }
}

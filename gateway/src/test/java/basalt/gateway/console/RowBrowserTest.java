package basalt.gateway.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Mutation;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.gateway.TestGateway;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowBrowserTest {
  private static TestGateway test;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    test = new TestGateway(folder, Map.of());
  }

  @AfterAll
  static void stop() {
    test.close();
  }

  private static JsonNode page(String table, String query) throws Exception {
    return new ObjectMapper()
        .readTree(test.get("/console/tables/" + table + "/rows?" + query).body());
  }

  private static List<String> keys(String table, String query) throws Exception {
    return page(table, query).findValuesAsText("key");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "4"})
  void pagesGoBothWaysWithinTheirRange(String buckets) throws Exception {
    String name = "paged" + buckets;
    test.database
        .admin()
        .createTable(
            TableSchema.of(name, FamilySchema.of("f")).with("SALT_BUCKETS", buckets), List.of());
    for (int row = 10; row < 99; row++) {
      test.database
          .table(name)
          .write(Mutation.put(Bytes.of("r" + row)).value("f", "q", Bytes.EMPTY));
    }
    assertThat(keys(name, "start=r20&end=r90&at=r70")).hasSize(20).endsWith("r89");
    assertThat(keys(name, "start=r20&end=r90&before=r70")).startsWith("r45").endsWith("r69");
    assertThat(page(name, "start=r20&before=r70").get("previous").asText()).isEqualTo("r45");
    assertThat(page(name, "start=r20&before=r45").get("previous").isNull()).isTrue();
    assertThat(keys(name, "start=r20&before=r30")).hasSize(25).startsWith("r20");
    assertThat(keys(name, "match=prefix&start=r3")).hasSize(10);
    assertThat(keys(name, "match=exact&start=r33")).containsExactly("r33");
    assertThat(page(name, "start=r3").get("hasStart").asBoolean()).isFalse();
    assertThat(keys(name, "start=r5&end=r2")).isEmpty();
  }

  @Test
  void aWideRowComesInParts() throws Exception {
    Mutation.Builder put = Mutation.put(Bytes.of("wide"));
    IntStream.range(100, 250).forEach(column -> put.value("f", "c" + column, Bytes.EMPTY));
    test.table.write(put);
    assertThat(page("t", "match=exact&start=wide").at("/rows/0/cut").asBoolean()).isTrue();
    assertThat(page("t", "match=exact&start=wide&skip=100").findValuesAsText("column"))
        .hasSize(50)
        .startsWith("f:c200");
  }

  @Test
  void aFilterTakesEscapesAndAnEscapedQuoteEndsNoString() throws Exception {
    test.put("\0'é", "v");
    assertThat(keys("t", "filter=" + URLEncoder.encode("PrefixFilter('\\x00\\x27é')", UTF_8)))
        .containsExactly("\\x00'é");
  }

  @Test
  void eachVersionOfAValueCanBeHadWhole() throws Exception {
    for (int time = 1; time <= 2; time++) {
      test.table.write(
          Mutation.put(Bytes.of("old"))
              .at(time)
              .value("f", "q", Bytes.of("語".repeat(9000) + time)));
    }
    String path = "/console/tables/t/value?row=old&column=f:q&timestamp=";
    assertThat(test.get(path + 1).body()).isEqualTo("語".repeat(9000) + 1);
    assertThat(test.get(path + 3).statusCode()).isEqualTo(404);
  }

  @ParameterizedTest
  @ValueSource(strings = {"語", "я\\", "👩‍👩‍👧", "line\n\t", "\\x41"})
  void validUtf8IsTextWhereverItIsCut(String part) {
    for (String lead : List.of("", "a", "ab", "abc")) {
      String text = lead + part.repeat(2000);
      DisplayText.Preview preview = DisplayText.preview(Bytes.of(text));
      assertThat(preview.isCut() && !preview.isBinary()).isTrue();
      assertThat(text).startsWith(preview.text().replace("…", ""));
    }
    assertThat(DisplayText.preview(Bytes.of(part)))
        .isEqualTo(new DisplayText.Preview(part, false, false));
  }

  @Test
  void aKeyAsShownCanBeTypedAgain() {
    Random random = new Random(1);
    List<String> parts = List.of("é", "\\", "x", "41", "5C", "\n", "\0", "語");
    for (int i = 0; i < 5000; i++) {
      byte[] key = new byte[random.nextInt(3) * random.nextInt(3)];
      random.nextBytes(key);
      Bytes bytes = Bytes.wrap(key);
      for (int part = random.nextInt(6); part > 0; part--) {
        bytes = bytes.concat(Bytes.of(parts.get(random.nextInt(parts.size()))));
      }
      assertThat(Bytes.of(DisplayText.whole(bytes)).unescaped()).isEqualTo(bytes);
    }
  }
}

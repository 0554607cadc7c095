package basalt.shell;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.TableName;
import basalt.api.admin.RegionLocation;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.client.Basalt;
import basalt.shell.commands.Commands;
import basalt.shell.commands.Help;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShellTest {
  @TempDir Path folder;
  private Database database;
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @BeforeEach
  void open() {
    database = Basalt.open(folder.resolve("data"));
    database
        .admin()
        .createTable(
            TableSchema.of("people", FamilySchema.of("info").with("VERSIONS", "3")), List.of());
  }

  @AfterEach
  void close() {
    database.close();
  }

  @Test
  void helpCoversEveryCommandAndItsExamplesRun() {
    List<Help.Topic> topics = Help.topics();
    assertThat(
            topics.stream()
                .flatMap(topic -> topic.names().stream())
                .filter(name -> !name.equals("language")))
        .containsExactlyInAnyOrderElementsOf(new Commands().names());
    String examples =
        topics.stream()
            .flatMap(topic -> topic.lines().stream())
            .filter(line -> line.startsWith("  "))
            .collect(Collectors.joining("\n"));
    assertThat(run(examples)).contains("1 tables successfully disabled", "0001");
  }

  @Test
  void hotspotsNamesEachKindOfLoadAndItsRemedy() {
    Random random = new Random(1);
    Map<String, IntFunction<Integer>> loads =
        Map.of(
            "one",
            i -> i % 5 == 0 ? i : 7,
            "rising",
            i -> 1000 + i,
            "wide",
            i -> random.nextInt(9000));
    loads.forEach(
        (name, keys) -> {
          run("create '" + name + "', 'f'");
          IntStream.range(0, 300)
              .forEach(i -> database.table(name).get(Bytes.of(keys.apply(i).toString())));
        });
    assertThat(run("hotspots 'one'")).contains("33% of all requests", "'7' 80%", "Cache it");
    assertThat(run("hotspots 'rising'")).contains("none stands out", "with SALT_BUCKETS");
    assertThat(run("hotspots LIMIT => 9")).contains("would halve it", "3 row(s)");
  }

  @Test
  void placementCommandsNameServersAndRegions() {
    RegionLocation only = database.admin().regions(TableName.of("people")).get(0);
    assertThat(
            run(
                "move '%s', '%s'\ncompact_rs '%s', true\nregioninfo '%s'\nbalancer 'dry_run'"
                    .formatted(
                        only.region().encodedName(),
                        only.server(),
                        only.server().host(),
                        only.region().encodedName())))
        .contains("NAME => 'people,", "Moves calculated: 0");
  }

  @Test
  void theWebTableExampleRuns() throws IOException {
    assertThat(run(Files.readString(Path.of("../examples/webtable.hbase"))))
        .containsSubsequence(
            "Edition 3", "our friends", "home", "Start here", "Edition 4", "2 row(s)")
        .doesNotContain("Another site");
  }

  @Test
  void theGradesExampleRuns() throws IOException {
    assertThat(run(Files.readString(Path.of("../examples/grades.hbase"))))
        .containsSubsequence(
            "0007|algebra", "0007|history", "2 row(s)", "algebra|0007", "algebra|0012", "2 row(s)");
  }

  @Test
  void theManualsScriptsRun() throws IOException {
    Pattern.compile("(?s)```ruby\n(.*?)```")
        .matcher(Files.readString(Path.of("../docs/shell.md")))
        .results()
        .forEach(block -> run(block.group(1)));
    assertThat(out.toString()).contains("sensor-002");
  }

  @Test
  void runsTheLoopsThatMakeTestData() {
    assertThat(
            run(
                """
                for i in '0'..'1' do for j in 'y'..'z' do \\
                  puts "row-#{i}#{j}" end end
                keys = %s
                keys.each_with_index do |key, n|
                  puts sprintf('%%s/%%02d', key.upcase, n * 2 + 1)
                end
                total = 0; 1.upto(4) { |i| total += i ** 2 }; puts total
                puts (1...10).step(4).map { |i| -i }.join(',')
                """
                    .formatted("['a', :b]")))
        .isEqualTo("row-0y\nrow-0z\nrow-1y\nrow-1z\nA/01\nB/03\n30\n-1,-5,-9\n");
  }

  @Test
  void avoidsTheSilentFaultsOfHbasesShell() {
    assertThat(
            run(
                """
                t = create 'bytes', 'f', SPLITS => ["\\x80"]
                t.get_splits
                t.put 'r', 'f:a:b', 'colon', 1
                t.put "p\\xFF", 'f:q', 'binary', 1
                t.deleteall ROWPREFIXFILTER => 'p'
                t.count FILTER => "SingleColumnValueFilter('f', 'z', =, 'binary:1', true, true)"
                t.scan FORMATTER => 'toString', COLUMNS => 'f:a:b'
                """))
        .contains("Total number of splits = 2\n\\x80\n", "0 row(s)", " r column=f:a:b, ")
        .doesNotContain("binary");
  }

  @Test
  void readsFilesAsEditorsSaveThem() throws IOException {
    Path keys = Files.writeString(folder.resolve("keys.txt"), "\uFEFFg\r\n\r\nn\r\n");
    assertThat(
            run(
                "\uFEFFcreate 't', 'f', SPLITS_FILE => '"
                    + keys
                    + "'\r\n\r\nget_splits\u00A0't'\r\n"))
        .contains("splits = 3\ng\nn\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          scan 'poeple'                          | 6  | Did you mean people?
          sacn 'people'                          | 1  | Did you mean scan?
          put 'people', 'r', 'inof:q', 'v'       | 20 | Did you mean info?
          scan 'people', {LIMT => 1}             | 17 | Did you mean LIMIT?
          scan 'people', {LIMIT => 'few'}        | 26 | Expected a whole number
          scan 'people', FILTER => 'Prefix('     | 26 | Bad filter at column
          get 'people'                           | 1  | get needs a row key
          put 'people', 'r' 'info:q'             | 19 | Expected a comma
          put 'people', 'r                       | 15 | no closing quote
          scan ‘people’                          | 6  | curly quote
          if true then list end                  | 1  | not Ruby
          put 'people', Bytes.toBytes(1)         | 15 | not Ruby
          create 't', 'f', VERSIONS => 2         | 18 | option of a family
          drop 'people', 'other'                 | 16 | one argument too many
          disable_all '.*'                       | 1  | with y or n
          puts 'x' * 9_000_000 * 2               | 22 | over the limit
          """)
  void anErrorStopsTheScriptAndPointsAtItsCause(String statement, int column, String message) {
    assertThat(
            shell(false, false)
                .run(script("# A comment\n" + statement + "\ncreate \"after\", \"f\"\n")))
        .isEqualTo(1);
    assertThat(err.toString())
        .startsWith("ERROR: line 2, column " + column + ": ")
        .contains(message)
        .endsWith("\n" + " ".repeat(column + 1) + "^\n");
    assertThat(database.admin().findTable(TableName.of("after"))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"[", "(", "-", "1+", "x=", "\"#{"})
  void deepNestingIsRefused(String opener) {
    assertThat(shell(false, false).run(script(opener.repeat(100_000)))).isEqualTo(1);
    assertThat(err.toString()).contains("nests more than").hasSizeLessThan(500);
  }

  @Test
  void aTerminalGetsReadableTextButNoControlBytes() {
    shell(false, true)
        .run(
            script(
                "put 'people', 'Zürich', 'info:q', \"☕\\e[2J\\xFF\\u202E\"; get 'people', 'Zürich',"
                    + " VERSIONS => 2; scan 'people', FORMATTER => 'toString'"));
    assertThat(out.toString())
        .contains("value=☕\\x1B[2J\\xFF\\xE2\\x80\\xAE", " Zürich  ")
        .doesNotContain("\033");
  }

  @Test
  void printsJsonLines() {
    shell(true, false)
        .run(script("put 'people', \"\\xFF\", 'info:q', 'say \"hi\"', 7\nscan 'people'\nlist"));
    assertThat(out.toString())
        .isEqualTo(
            """
            {"command":"put","result":null}
            {"row_base64":"/w==","family":"info","qualifier":"q","timestamp":7,"value":"say \\"hi\\""}
            {"command":"scan","result":{"rows":1}}
            {"command":"list","result":["people"]}
            """);
  }

  @Test
  void showsMeta() {
    assertThat(run("scan 'hbase:meta'")).contains("column=info:regioninfo", "STARTKEY => ''");
  }

  @Test
  void cancellingStopsAScan() {
    run("100.times { |i| put 'people', i, 'info:q', 'cell' }");
    List<Shell> shell = new ArrayList<>();
    PrintWriter interrupted =
        new PrintWriter(out) {
          @Override
          public void println(String line) {
            super.println(line);
            if (line.contains("value=")) {
              shell.get(0).cancel();
            }
          }
        };
    shell.add(
        new Shell(database, new Shell.Output(interrupted, new PrintWriter(err), false, false, "")));
    shell.get(0).run(script("scan 'people'"));
    assertThat(out.toString()).containsOnlyOnce("value=cell").endsWith("Cancelled.\n");
  }

  @Test
  void exitEndsTheScriptWithItsCode() {
    assertThat(shell(false, false).run(script("exit 3; list"))).isEqualTo(3);
    assertThat(out.toString()).isBlank();
  }

  @Test
  void completesCommandsTablesAndFamilies() {
    Completion completion = new Completion(database, new Commands().names());
    assertThat(completion.suggest("sc")).contains("scan");
    assertThat(completion.suggest("scan 'pe")).contains("people");
    assertThat(completion.suggest("put 'people', 'r', 'i")).containsExactly("info");
  }

  private String run(String script) {
    assertThat(shell(false, false).run(script(script))).as("%s", err).isZero();
    return out.toString();
  }

  private Shell shell(boolean json, boolean isTerminal) {
    return new Shell(
        database,
        new Shell.Output(new PrintWriter(out), new PrintWriter(err), json, isTerminal, "Basalt"));
  }

  private static BufferedReader script(String text) {
    return new BufferedReader(new StringReader(text));
  }
}

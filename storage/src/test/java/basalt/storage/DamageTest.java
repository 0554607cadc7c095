package basalt.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Scan;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.runtime.NodeRuntime;
import basalt.runtime.Randomness;
import basalt.storage.io.Disk;
import basalt.storage.io.ForgetfulDisk;
import basalt.storage.layout.RegionSpec;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A flipped bit anywhere is reported with its file and offset, and never returned as data. */
class DamageTest {
  @ParameterizedTest
  @CsvSource({
    "NONE, 150",
    "SNAPPY, 150",
    "LZ4, 150",
    "ZSTD, 150",
    "GZ, 150",
    "NONE, 20",
    "LZ4, 20"
  })
  void everyByteOfAStoreFileIsChecked(String codec, String blockBytes) throws IOException {
    TestTable table =
        filled(FamilySchema.of("f").with("COMPRESSION", codec).with("BLOCKSIZE", blockBytes));
    table.flush();
    String path = table.files(".store").get(0);
    assertEveryFlipIsReported(table, path, table.disk.content(path).length);
  }

  @Test
  void aSoundBlockInTheWrongPlaceIsReported() throws IOException {
    TestTable table = filled(FamilySchema.of("f").with("BLOCKSIZE", "40"));
    table.restart();
    String path = table.files(".store").get(0);
    byte[] content = table.disk.content(path);
    String text = new String(content, ISO_8859_1);
    // The key follows the header of a block of one row, and its own size.
    int start = text.indexOf("row2") - 5 * Integer.BYTES - 1;
    int size = text.indexOf("row3") - text.indexOf("row2");
    System.arraycopy(content, start, content, start + size, size);
    table.disk.setContent(path, content);
    assertThatThrownBy(() -> table.scan(Scan.ALL))
        .hasMessageContaining("at offset " + (start + size));
  }

  @Test
  void everyByteOfAManifestIsCheckedAndEitherCopyIsEnough() throws IOException {
    TestTable table = filled(FamilySchema.of("f"));
    table.flush();
    table.sweep();
    String path = table.files(".manifest").get(0);
    int length = table.disk.content(path).length;
    assertThat(flipsThatAreReported(table, path, length)).isZero();
    assertThat(flipsThatAreReported(table, path + ".copy", length)).isZero();
    table.disk.flipBit(path + ".copy", 0);
    assertEveryFlipIsReported(table, path, length);
  }

  @Test
  void aRegionWritesAnewAManifestThatIsDamaged() throws IOException {
    TestTable table = filled(FamilySchema.of("f"));
    table.restart();
    List<Cell> cells = table.scan(Scan.ALL);
    table.disk.flipBit(table.files(".manifest").get(0), 9);
    table.restart();
    table.idle(5);
    table.sweep();
    table.disk.delete(table.files(".manifest.copy").get(0));
    table.disk.flipBit(table.files(".manifest").get(0), 9);
    table.engine.mendManifests();
    table.restart();
    assertThat(table.scan(Scan.ALL)).isEqualTo(cells);
  }

  @Test
  void everyRecordOfASealedLogIsChecked() throws IOException {
    TestTable table = filled(FamilySchema.of("f"));
    table.idle(2);
    assertThat(table.files(".log")).hasSizeGreaterThan(1);
    for (String path : table.files(".log")) {
      String content = new String(table.disk.content(path), ISO_8859_1);
      int reported = flipsThatAreReported(table, path, content.lastIndexOf("value") + 1);
      // Headers are made up for. Records, whose values are 60 bytes, are not.
      assertThat(reported).isGreaterThan(content.split("value", -1).length * 4);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"first", "last", "all", "tail"})
  void theLossOfAnyPartOfALogIsReported(String part) throws IOException {
    TestTable table = filled(FamilySchema.of("f"));
    table.idle(2);
    table.disk.syncFolder("marks/log/0");
    List<String> segments = table.files(".log");
    String last = segments.get(segments.size() - 1);
    assertThat(segments).hasSizeGreaterThan(1);
    switch (part) {
      case "first" -> table.disk.delete(segments.get(0));
      case "last" -> table.disk.delete(last);
      case "tail" -> {
        String content = new String(table.disk.content(last), ISO_8859_1);
        table.disk.setContent(
            last, Arrays.copyOf(table.disk.content(last), content.lastIndexOf("value")));
      }
      default -> {
        for (String segment : segments) {
          table.disk.delete(segment);
        }
      }
    }
    table.disk.syncFolder("log/0");
    assertThatThrownBy(table::cutPower).hasMessageContainingAll("Log segment log/0/", "salvage");
  }

  @Test
  void newerFilesAreStillMergedBesideADamagedOne() throws IOException {
    TestTable table = filled(FamilySchema.of("f").with("BLOCKCACHE", "false"));
    table.flush();
    table.disk.flipBit(table.files(".store").get(0), 100);
    assertThatThrownBy(() -> table.scan(Scan.ALL)).hasMessageContaining("damaged");
    for (int i = 0; i < 60; i++) {
      table.put("z" + i, "f", "q", "v");
      table.flush();
      table.workers.settle();
    }
    assertThat(table.engine.storeFiles()).hasSizeLessThan(6);
    assertThat(table.scan(Scan.of(KeyRange.prefix(Bytes.of("z"))))).hasSize(60);
  }

  @Test
  void aMissingSegmentIsReported() throws IOException {
    TestTable table = filled(FamilySchema.of("f"));
    while (table.files(".log").size() < 3) {
      table.put("more", "f", "q", "v".repeat(500));
    }
    String path = table.files(".log").get(1);
    table.disk.delete(path);
    table.disk.syncFolder("log/0");
    assertThatThrownBy(table::cutPower).hasMessageContaining(path).hasMessageContaining("missing");
  }

  @ParameterizedTest
  @ValueSource(strings = {".store", ".manifest"})
  void aMissingFileIsReported(String suffix) throws IOException {
    TestTable table = filled(FamilySchema.of("f"));
    table.engine.close();
    table.disk.delete(table.files(suffix).get(0) + ".copy");
    table.disk.delete(table.files(suffix).get(0));
    assertThatThrownBy(
            () -> {
              table.open();
              table.scan(Scan.ALL);
            })
        .hasMessageContaining(suffix)
        .hasMessageContaining("missing");
  }

  @Test
  void aRegionThatNeverFlushedHasOnlyANameAndItsLossIsReported() throws IOException {
    TestTable table =
        new TestTable(
            1, new ForgetfulDisk(1), TestTable.SMALL, TableSchema.of("t", FamilySchema.of("f")));
    table.put("row", "f", "q", "logged");
    table.cutPower();
    assertThat(table.scan(Scan.ALL)).hasSize(1);
    assertThat(table.files(".manifest")).isEmpty();

    table.disk.delete(table.files(".empty1").get(0));
    assertThatThrownBy(table::open)
        .hasMessageContaining(".manifest")
        .hasMessageContaining("missing");
  }

  @Test
  void aCompactionStopsAtDamageAndKeepsItsInput() throws IOException {
    TestTable table = filled(FamilySchema.of("f").with("BLOCKCACHE", "false"));
    table.flush();
    List<String> files = table.files(".store");
    table.disk.flipBit(files.get(0), 100);
    assertThatThrownBy(() -> table.compact(true)).hasMessageContaining(files.get(0));
    table.sweep();
    assertThat(table.files(".store")).isEqualTo(files);
  }

  private static TestTable filled(FamilySchema family) throws IOException {
    TestTable table = TestTable.of(family);
    for (int i = 0; i < 12; i++) {
      table.put("row" + i, "f", "q", "value".repeat(12));
      table.workers.settle();
    }
    return table;
  }

  private static void assertEveryFlipIsReported(TestTable table, String path, int length) {
    assertThat(flipsThatAreReported(table, path, length)).isEqualTo(length);
  }

  /** Any other flip must leave every cell as it was. */
  private static int flipsThatAreReported(TestTable table, String path, int length) {
    ForgetfulDisk sound = table.disk;
    int reported = 0;
    for (int offset = 0; offset < length; offset++) {
      table.disk = sound.reboot();
      table.disk.flipBit(path, offset);
      List<Cell> found = new ArrayList<>();
      Throwable thrown =
          catchThrowable(
              () -> {
                table.open();
                found.addAll(table.scan(Scan.ALL));
              });
      if (thrown == null) {
        assertThat(found)
            .as("%s at %d", path, offset)
            .hasSize(12)
            .allMatch(cell -> cell.value().equals(Bytes.of("value".repeat(12))));
        continue;
      }
      assertThat(thrown)
          .as("%s at %d", path, offset)
          .hasMessageContaining(path)
          .hasMessageContaining("at offset");
      assertThat(((BasaltException) thrown).code()).isEqualTo(ErrorCode.DAMAGED);
      reported++;
    }
    table.disk = sound;
    return reported;
  }

  @Test
  void aFileThatIsSweptAsItIsFinishedIsNotCalledDamaged() throws IOException {
    TestTable dropped = TestTable.of(FamilySchema.of("f"));
    Disk sweeping =
        (Disk)
            Proxy.newProxyInstance(
                Disk.class.getClassLoader(),
                new Class<?>[] {Disk.class},
                (self, method, arguments) -> {
                  if (method.getName().equals("open")
                      && arguments[0].toString().endsWith(".store")) {
                    throw new NoSuchFileException(arguments[0].toString());
                  }
                  return method.invoke(dropped.disk, arguments);
                });
    RegionSpec spec = dropped.regionOf(Bytes.of("r")).spec();
    dropped.engine.close();
    dropped.workers = new ManualWorkers(1);
    dropped.engine =
        Engine.open(
            sweeping,
            NodeRuntime.of(dropped.clock, Randomness.SYSTEM),
            TestTable.SMALL,
            "log/next",
            () -> {},
            dropped.workers);
    dropped.engine.host(List.of(spec));
    dropped.put("r", "f", "q", "v");

    assertThatThrownBy(dropped::flush).hasRootCauseInstanceOf(NoSuchFileException.class);
  }
}

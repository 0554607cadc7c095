package basalt.storage;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.Scan;
import basalt.api.schema.FamilySchema;
import basalt.storage.file.StoreFile;
import basalt.storage.file.StoreFileSalvage;
import basalt.storage.io.ForgetfulDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A small database whose files a fuzzer can edit. Opening it must then give its data, or report
 * damage.
 */
public final class DamagedFolder {
  private final TestTable table;
  private final ForgetfulDisk sound;
  private final List<Cell> expected;
  private final List<String> paths;

  /** Takes the ending of the files to edit: {@code .store} or {@code .log}. */
  public DamagedFolder(String suffix) throws IOException {
    table =
        TestTable.of(
            FamilySchema.of("f").with("BLOCKSIZE", "100"),
            FamilySchema.of("g").with("BLOCKSIZE", "300").with("COMPRESSION", "LZ4"));
    for (int i = 10; i < 40; i++) {
      table.write(
          Mutation.put(Bytes.of("row" + i))
              .value("f", "q", Bytes.of("value".repeat(20)))
              .value("g", "q", Bytes.of("value".repeat(9))));
    }
    if (suffix.equals(".store")) {
      table.flush();
    }
    table.idle(2);
    expected = table.scan(Scan.ALL);
    paths = table.files(suffix);
    table.disk.syncFolder("marks/log/0");
    sound = table.disk;
  }

  /** Each five bytes of the input are one edit: what to do and to which file, then two numbers. */
  public void check(byte[] edits) throws IOException {
    table.disk = sound.reboot();
    for (ByteBuffer in = ByteBuffer.wrap(edits); in.remaining() >= 5; ) {
      int kind = Byte.toUnsignedInt(in.get());
      String path = paths.get(kind / 4 % paths.size());
      table.disk.setContent(
          path, edit(table.disk.content(path), kind % 4, in.getChar(), in.getChar()));
    }
    try {
      table.open();
      List<Cell> found = table.scan(Scan.ALL);
      assertThat(found).isEqualTo(expected);
    } catch (BasaltException e) {
      assertThat(e.code()).as(e.getMessage()).isEqualTo(ErrorCode.DAMAGED);
      for (StoreFile file :
          paths.get(0).endsWith(".store") ? table.engine.storeFiles() : List.<StoreFile>of()) {
        Set<Bytes> values = expected.stream().map(Cell::value).collect(Collectors.toSet());
        StoreFileSalvage.read(
            table.disk,
            file.path(),
            file.sizeBytes(),
            file.summary(),
            cell -> assertThat(values).contains(cell.copyValue()));
      }
    }
  }

  private static byte[] edit(byte[] content, int kind, int first, int second) {
    int at = first % (content.length + 1);
    int rest = content.length - at;
    switch (kind) {
      case 0 -> Arrays.fill(content, at, at + Math.min(rest, 1), (byte) second);
      case 1 -> Arrays.fill(content, at, at + Math.min(rest, second), (byte) 0);
      case 2 ->
          System.arraycopy(
              content,
              second % (content.length + 1) / 2,
              content,
              at,
              Math.min(rest, content.length / 2));
      default -> content = Arrays.copyOf(content, second % (content.length + 100));
    }
    return content;
  }
}

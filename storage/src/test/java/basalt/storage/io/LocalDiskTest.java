package basalt.storage.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalDiskTest {
  @TempDir Path folder;

  @Test
  void aDeletedFileStaysWholeForAnotherProgramThatHasItOpen() throws IOException {
    long size = 1L << 30;
    try (FileChannel other =
        FileChannel.open(
            folder.resolve("large.store"),
            StandardOpenOption.CREATE,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE)) {
      other.write(ByteBuffer.wrap(new byte[] {7}), size - 1);
      try (LocalDisk disk = LocalDisk.open(folder)) {
        disk.delete("large.store");
        assertThat(disk.list("")).containsExactly("lock");
        Awaitility.await().during(Duration.ofMillis(500)).until(() -> other.size() == size);
      }
      assertThat(other.size()).isEqualTo(size);
    }
  }
}

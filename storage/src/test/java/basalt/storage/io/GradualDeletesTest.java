package basalt.storage.io;

import static basalt.storage.io.GradualDeletes.MAX_HELD_BYTES;
import static basalt.storage.io.GradualDeletes.STEP_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class GradualDeletesTest {
  private final Queue<Runnable> steps = new ArrayDeque<>();
  private final GradualDeletes deletes = new GradualDeletes(steps::add);
  @TempDir Path folder;

  @Test
  void theNameGoesAtOnceAndTheSpaceByEqualSteps() throws IOException {
    Path first = sparse("first", STEP_BYTES + 10);
    Path second = sparse("second", 2 * STEP_BYTES);
    try (FileChannel one = FileChannel.open(first);
        FileChannel two = FileChannel.open(second)) {
      deletes.delete(first);
      deletes.delete(second);
      deletes.delete(second);
      assertThat(folder).isEmptyDirectory();
      for (long left : new long[] {2 * STEP_BYTES + 10, STEP_BYTES + 10, 10, 0}) {
        assertThat(steps).hasSize(1);
        steps.remove().run();
        assertThat(one.size() + two.size()).isEqualTo(left);
      }
      assertThat(steps).isEmpty();
    }
  }

  @Test
  void bytesThatHaveAnotherNameStayWhole() throws IOException {
    Path kept = sparse("kept", 2 * STEP_BYTES);
    deletes.delete(Files.createSymbolicLink(folder.resolve("soft"), kept));
    deletes.delete(Files.createLink(folder.resolve("hard"), kept));
    assertThat(steps).isEmpty();
    assertThat(folder.toFile().list()).containsExactly("kept");
    assertThat(kept).hasSize(2 * STEP_BYTES);
  }

  @Test
  void tooMuchToHoldIsFreedAtOnce() throws IOException {
    deletes.delete(sparse("huge", MAX_HELD_BYTES + 1));
    assertThat(steps).isEmpty();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  @Timeout(60)
  void aDisksReaderKeepsItsFileWholeWhileLaterOnesGo() throws IOException {
    try (LocalDisk disk = LocalDisk.open(folder);
        FileChannel read = FileChannel.open(sparse("read", 2 * STEP_BYTES));
        FileChannel unread = FileChannel.open(sparse("unread", 2 * STEP_BYTES))) {
      try (Disk.Reader reader = disk.open("read")) {
        disk.delete("read");
        disk.delete("unread");
        awaitEmpty(unread);
        assertThat(reader.size()).isEqualTo(2 * STEP_BYTES);
      }
      awaitEmpty(read);
    }
  }

  private static void awaitEmpty(FileChannel file) throws IOException {
    while (file.size() > 0) {
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
  }

  private Path sparse(String name, long bytes) throws IOException {
    Path path = folder.resolve(name);
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.setLength(bytes);
    }
    return path;
  }
}

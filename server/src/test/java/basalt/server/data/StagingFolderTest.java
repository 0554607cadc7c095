package basalt.server.data;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.storage.io.ForgetfulDisk;
import basalt.wire.request.StagedFile;
import basalt.wire.request.StagedFiles;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class StagingFolderTest {
  @Test
  void aLoadWhoseFilesCannotBeDeletedSucceedsOnce() {
    ForgetfulDisk disk = new ForgetfulDisk(1);
    disk.setContent("/staging/f/file", new byte[1]);
    disk.failOnceAfter(0);
    StagingFolder staging = new StagingFolder(disk, "/staging");
    StagedFiles files =
        new StagedFiles(
            "token",
            List.of(new StagedFile("/staging/f/file", Bytes.of("f"))),
            false,
            Optional.empty());
    AtomicInteger loads = new AtomicInteger();

    for (int attempt = 0; attempt < 2; attempt++) {
      assertThat(staging.loadOnce(Bytes.of("region"), files, loads::incrementAndGet)).isTrue();
    }

    assertThat(loads).hasValue(1);
    assertThat(disk.paths()).containsExactly("/staging/f/file");
  }
}

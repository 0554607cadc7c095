package basalt.storage.file;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.storage.cell.ReadContext;
import basalt.storage.io.Disk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PageSourceTest {
  private static final int FILE_BYTES = 1 << 20;
  private static final int PAGE_BYTES = 8 << 10;

  private final List<Integer> readSizes = new ArrayList<>();
  private final PageSource source =
      new PageSource(
          new Disk.Reader() {
            @Override
            public long size() {
              return FILE_BYTES;
            }

            @Override
            public void read(long position, byte[] into, int offset, int length) {
              readSizes.add(length);
            }

            @Override
            public void close() {}
          },
          FILE_BYTES,
          new ReadContext(true, true));

  @Test
  void aScanReadsManyPagesAtOnce() throws IOException {
    for (int offset = 0; offset < FILE_BYTES; offset += PAGE_BYTES) {
      readPage(offset);
    }
    assertThat(readSizes).hasSizeLessThan(15);
  }

  @Test
  void seeksAndReverseScansReadOnlyTheirPages() throws IOException {
    for (int offset = 0; offset < FILE_BYTES; offset += 10 * PAGE_BYTES) {
      readPage(offset);
    }
    for (int offset = FILE_BYTES / 2; offset >= 0; offset -= PAGE_BYTES) {
      readPage(offset);
    }
    assertThat(readSizes).containsOnly(PAGE_BYTES);
  }

  private void readPage(long offset) throws IOException {
    source.readerFor(offset).read(offset, new byte[PAGE_BYTES], 0, PAGE_BYTES);
  }
}

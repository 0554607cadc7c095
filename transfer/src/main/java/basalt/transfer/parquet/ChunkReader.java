package basalt.transfer.parquet;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.runtime.Heap;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Reads one column of one row group, a page at a time. Damage is an UncheckedIOException. */
final class ChunkReader implements PageReader {
  /** A page is held packed and plain, beside those of the other columns. */
  private static final long MAX_PAGE_BYTES = Math.min(1 << 30, Heap.MAX_BYTES / 6);

  private final ColumnMetaData chunk;
  private final ColumnDescriptor column;
  private final PageCounts counts = new PageCounts(this::requireRoom);
  private final long fileBytes;
  private final InputStream in;
  private @Nullable PageHeader ahead;
  private long valuesLeft;

  ChunkReader(FileChannel file, ColumnMetaData chunk, ColumnDescriptor column) throws IOException {
    this.chunk = chunk;
    this.column = column;
    fileBytes = file.size();
    valuesLeft = chunk.num_values;
    // Some writers give no offset for a dictionary, or 0.
    in =
        new BufferedInputStream(
            streamAt(
                file,
                chunk.dictionary_page_offset > 0
                    ? Math.min(chunk.dictionary_page_offset, chunk.data_page_offset)
                    : chunk.data_page_offset));
  }

  /** The columns share the file, so each keeps its own position. */
  static InputStream streamAt(FileChannel file, long start) {
    return new InputStream() {
      private long position = start;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        int count = file.read(ByteBuffer.wrap(into, offset, length), position);
        position += Math.max(count, 0);
        return count;
      }
    };
  }

  @Override
  public long getTotalValueCount() {
    return chunk.num_values;
  }

  @Override
  public @Nullable DictionaryPage readDictionaryPage() {
    try {
      PageHeader header = Util.readPageHeader(in);
      if (header.type != PageType.DICTIONARY_PAGE) {
        ahead = header;
        return null;
      }
      int count = header.dictionary_page_header.num_values;
      require(count >= 0 && count <= header.uncompressed_page_size, "a dictionary is too large");
      return new DictionaryPage(
          BytesInput.from(plain(header, body(header))),
          count,
          encoding(header.dictionary_page_header.encoding));
    } catch (IOException | RuntimeException e) {
      throw named(e);
    }
  }

  @Override
  public @Nullable DataPage readPage() {
    try {
      while (valuesLeft > 0) {
        PageHeader header = ahead == null ? Util.readPageHeader(in) : ahead;
        ahead = null;
        byte[] body = body(header);
        if (header.type != PageType.INDEX_PAGE) {
          DataPage page =
              header.type == PageType.DATA_PAGE_V2 ? second(header, body) : first(header, body);
          if (page.getValueCount() > 0) {
            return page;
          }
        }
      }
      return null;
    } catch (IOException | RuntimeException e) {
      throw named(e);
    }
  }

  private int take(int count) throws IOException {
    require(count >= 0 && count <= valuesLeft, "a page has more values than its column");
    valuesLeft -= count;
    return count;
  }

  private DataPage first(PageHeader header, byte[] body) throws IOException {
    DataPageHeader data = header.data_page_header;
    require(header.isSetData_page_header(), "a page is of the wrong kind");
    byte[] plain = plain(header, body);
    int count = take(data.num_values);
    if (count > 0) {
      ByteBufferInputStream page = PageCounts.streamOf(plain, 0, plain.length);
      counts.checkLevels(
          page, data.repetition_level_encoding, column.getMaxRepetitionLevel(), count);
      counts.checkLevels(
          page, data.definition_level_encoding, column.getMaxDefinitionLevel(), count);
      counts.checkValues(page, data.encoding, count);
    }
    return new DataPageV1(
        BytesInput.from(plain),
        count,
        header.uncompressed_page_size,
        null,
        encoding(data.repetition_level_encoding),
        encoding(data.definition_level_encoding),
        encoding(data.encoding));
  }

  /** In the second version, the levels come first and are never compressed. */
  private DataPage second(PageHeader header, byte[] body) throws IOException {
    DataPageHeaderV2 data = header.data_page_header_v2;
    int repetitions = data.repetition_levels_byte_length;
    int levels = repetitions + data.definition_levels_byte_length;
    require(repetitions >= 0 && repetitions <= levels && levels <= body.length, "bad level sizes");
    byte[] values =
        PageCodecs.decompress(
            data.is_compressed ? chunk.codec : CompressionCodec.UNCOMPRESSED,
            body,
            levels,
            header.uncompressed_page_size - levels);
    int count = take(data.num_values);
    if (count > 0) {
      counts.checkRuns(
          PageCounts.streamOf(body, 0, repetitions),
          BytesUtils.getWidthFromMaxInt(column.getMaxRepetitionLevel()),
          count);
      counts.checkRuns(
          PageCounts.streamOf(body, repetitions, levels),
          BytesUtils.getWidthFromMaxInt(column.getMaxDefinitionLevel()),
          count);
      counts.checkValues(PageCounts.streamOf(values, 0, values.length), data.encoding, count);
    }
    return DataPageV2.uncompressed(
        data.num_rows,
        data.num_nulls,
        count,
        BytesInput.from(body, 0, repetitions),
        BytesInput.from(body, repetitions, levels - repetitions),
        encoding(data.encoding),
        BytesInput.from(values),
        null);
  }

  private byte[] body(PageHeader header) throws IOException {
    int size = header.compressed_page_size;
    int plainSize = header.uncompressed_page_size;
    require(size >= 0 && size < fileBytes && plainSize >= 0, "a page's size is impossible");
    requireRoom(Math.max(size, plainSize));
    byte[] body = new byte[size];
    if (in.readNBytes(body, 0, size) < size) {
      throw new EOFException("a page goes past the end of the file");
    }
    if (header.isSetCrc()) {
      CRC32 checksum = new CRC32();
      checksum.update(body);
      require((int) checksum.getValue() == header.crc, "a page fails its checksum");
    }
    return body;
  }

  private void requireRoom(long bytes) {
    if (bytes > MAX_PAGE_BYTES) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A page of column %s claims %,d bytes, and this heap has room for %,d. Unless the file is"
              + " damaged, give more, as in JAVA_OPTS=-Xmx4g.",
          name(), bytes, MAX_PAGE_BYTES);
    }
  }

  private byte[] plain(PageHeader header, byte[] body) throws IOException {
    return PageCodecs.decompress(chunk.codec, body, 0, header.uncompressed_page_size);
  }

  private static Encoding encoding(org.apache.parquet.format.Encoding stored) {
    return Encoding.valueOf(stored.name());
  }

  private static void require(boolean holds, String otherwise) throws IOException {
    if (!holds) {
      throw new IOException(otherwise);
    }
  }

  private RuntimeException named(Exception failure) {
    return failure instanceof BasaltException known
        ? known
        : new UncheckedIOException(
            "in column %s, %s".formatted(name(), ParquetFile.reason(failure)),
            new IOException(failure));
  }

  private String name() {
    return String.join(".", chunk.path_in_schema);
  }
}

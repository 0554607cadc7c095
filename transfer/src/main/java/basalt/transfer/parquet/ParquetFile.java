package basalt.transfer.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * A file that is open for reading.
 *
 * <pre>
 * PAR1 | row groups, each a run of pages for each column | footer | int size of footer | PAR1
 * </pre>
 */
final class ParquetFile implements Closeable {
  static final String MAGIC = "PAR1";
  private static final int TAIL_BYTES = Integer.BYTES + 4;
  private static final int REASON_CHARACTERS = 200;

  private final Path path;
  private final FileChannel channel;
  private final FileMetaData footer;
  private final List<FileField> fields;

  ParquetFile(Path path) throws IOException {
    this.path = path;
    channel = FileChannel.open(path);
    try {
      footer = readFooter();
      fields = FileField.read(footer.schema.iterator(), 0).children();
      if (fields.isEmpty()
          || footer.row_groups.stream().mapToLong(RowGroup::getNum_rows).sum() != footer.num_rows) {
        throw new IOException("it has no columns, or its counts of rows disagree");
      }
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw failure("in its footer, ", e);
    }
  }

  private FileMetaData readFooter() throws IOException {
    long end = channel.size() - TAIL_BYTES;
    String head = new String(bytesAt(0, MAGIC.length()), ISO_8859_1);
    byte[] tail = bytesAt(Math.max(0, end), TAIL_BYTES);
    if (head.equals("PARE")) {
      throw refusal("It is encrypted.");
    }
    if (!head.equals(MAGIC)) {
      throw refusal("It is not a Parquet file, which starts with PAR1.");
    }
    if (end <= 0 || !new String(tail, ISO_8859_1).endsWith(MAGIC)) {
      throw refusal("Its end is missing: it was cut short, or is still being written.");
    }
    int size = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
    if (size <= 0 || size > end) {
      throw new IOException("the size is impossible");
    }
    FileMetaData read =
        Util.readFileMetaData(
            new BufferedInputStream(ChunkReader.streamAt(channel, end - size)), size);
    if (read.isSetEncryption_algorithm()) {
      throw refusal("It is encrypted.");
    }
    return read;
  }

  private byte[] bytesAt(long position, int count) throws IOException {
    return ChunkReader.streamAt(channel, position).readNBytes(count);
  }

  Path path() {
    return path;
  }

  List<FileField> fields() {
    return fields;
  }

  /** Returns what the writer has noted under a key. */
  Optional<String> note(String key) {
    return requireNonNullElse(footer.key_value_metadata, List.<KeyValue>of()).stream()
        .filter(pair -> pair.key.equals(key))
        .map(pair -> requireNonNullElse(pair.value, ""))
        .findFirst();
  }

  /** Spark used the Julian calendar before version 3, and still does if it is told to. */
  private boolean isJulian(LeafType.Kind kind) {
    String version = note("org.apache.spark.version").orElse("");
    return kind == LeafType.Kind.INT96
        ? version.matches("(2|3\\.0)\\..*") || note("org.apache.spark.legacyINT96").isPresent()
        : version.startsWith("2.") || note("org.apache.spark.legacyDateTime").isPresent();
  }

  /** Starts to read some of the fields. */
  Rows rows(List<FileField> wanted) {
    return new Rows(wanted);
  }

  /** A pass over the rows. It holds a page and a dictionary of each column. */
  final class Rows extends RecordMaterializer<List<Datum>> {
    private final List<FileField> wanted;
    private final GroupReader root;
    private final Iterator<RowGroup> groups = footer.row_groups.iterator();
    private @Nullable RecordReader<List<Datum>> reader;
    private List<Datum> row = List.of();
    private long leftInGroup;
    private long number;

    private Rows(List<FileField> wanted) {
      this.wanted = wanted;
      root =
          new GroupReader(
              new FileField(new SchemaElement(""), wanted),
              false,
              ParquetFile.this::isJulian,
              record -> row = ((Datum.Members) record).values());
    }

    /** Returns the next row's value for each field, or null at the end. */
    @Nullable List<Datum> next() {
      try {
        while (reader == null || leftInGroup == 0) {
          if (!groups.hasNext()) {
            return null;
          }
          RowGroup group = groups.next();
          leftInGroup = group.num_rows;
          reader = leftInGroup == 0 ? null : open(group);
        }
        List<Datum> values = reader.read();
        leftInGroup--;
        number++;
        return values;
      } catch (IOException | RuntimeException e) {
        throw failure("after row " + number + ", ", e);
      }
    }

    private RecordReader<List<Datum>> open(RowGroup group) throws IOException {
      MessageType schema = new MessageType("", wanted.stream().map(FileField::stored).toList());
      return new ColumnIOFactory(footer.created_by)
          .getColumnIO(schema)
          .getRecordReader(pagesOf(group, schema), this);
    }

    @Override
    public GroupConverter getRootConverter() {
      return root;
    }

    @Override
    public List<Datum> getCurrentRecord() {
      return row;
    }
  }

  private PageReadStore pagesOf(RowGroup group, MessageType schema) throws IOException {
    Map<List<String>, ColumnMetaData> chunks = new HashMap<>();
    for (ColumnChunk chunk : group.columns) {
      if (chunk.isSetFile_path()) {
        throw refusal("It only describes other files. Import those.");
      }
      chunks.put(chunk.meta_data.path_in_schema, chunk.meta_data);
    }
    Map<ColumnDescriptor, PageReader> readers = new HashMap<>();
    for (ColumnDescriptor column : schema.getColumns()) {
      String name = String.join(".", column.getPath());
      ColumnMetaData chunk = chunks.get(List.of(column.getPath()));
      if (chunk == null
          || FileField.primitive(chunk.type) != column.getPrimitiveType().getPrimitiveTypeName()
          || group.num_rows < 0
          || chunk.num_values < group.num_rows
          || (chunk.num_values > group.num_rows && column.getMaxRepetitionLevel() == 0)) {
        throw new IOException("column " + name + " does not fit its row group");
      }
      if (PageCodecs.LACKING.contains(chunk.codec)) {
        throw refusal(
            "Column %s is compressed with %s. Write the file with Snappy, ZSTD, GZIP or LZ4."
                .formatted(name, chunk.codec));
      }
      readers.put(column, new ChunkReader(channel, chunk, column));
    }
    return new PageReadStore() {
      @Override
      public @Nullable PageReader getPageReader(ColumnDescriptor column) {
        return readers.get(column);
      }

      @Override
      public long getRowCount() {
        return group.num_rows;
      }
    };
  }

  private static BasaltException refusal(String why) {
    return ErrorCode.INVALID_ARGUMENT.exception("%s", why);
  }

  /** The library meets bad bytes with whatever exception comes up, and wraps those of pages. */
  private BasaltException failure(String where, Exception thrown) {
    Throwable cause = thrown;
    while (!(cause instanceof BasaltException || cause instanceof UncheckedIOException)
        && cause.getCause() != null) {
      cause = cause.getCause();
    }
    return new BasaltException(
        ErrorCode.INVALID_ARGUMENT,
        cause instanceof BasaltException
            ? "Cannot import %s. %s Nothing was imported.".formatted(path, cause.getMessage())
            : "%s is damaged: %s%s. Nothing was imported."
                .formatted(
                    path, where, reason(cause instanceof UncheckedIOException ? cause : thrown)),
        thrown);
  }

  static String reason(Throwable failure) {
    if (failure instanceof NullPointerException) {
      return "a required part is missing";
    }
    String message = requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
    message = message.substring(0, Math.min(message.length(), REASON_CHARACTERS));
    return failure instanceof IOException || failure instanceof UncheckedIOException
        ? message
        : "bytes cannot be decoded (" + message + ")";
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}

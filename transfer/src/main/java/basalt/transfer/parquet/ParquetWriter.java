package basalt.transfer.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import basalt.runtime.Heap;
import basalt.sql.value.Value;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.impl.ColumnWriteStoreV1;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;
import org.apache.parquet.schema.MessageType;

/** Writes one {@link ParquetFile}. It holds a row group in memory, whose size suits the heap. */
final class ParquetWriter {
  /** Of plain values. Their dictionaries can take several times as much. */
  private static final long GROUP_BYTES = Math.min(64 << 20, Heap.MAX_BYTES / 24);

  private static final ParquetProperties PROPERTIES =
      ParquetProperties.builder().withMinRowCountForPageSizeCheck(1).build();

  private final OutputStream out;
  private final List<ExportColumn> columns;
  private final List<SchemaElement> elements = new ArrayList<>();
  private final MessageType schema;
  private final List<RowGroup> groups = new ArrayList<>();
  private long position = ParquetFile.MAGIC.length();
  private Group group;

  ParquetWriter(OutputStream out, List<ExportColumn> columns) throws IOException {
    this.out = out;
    this.columns = columns;
    elements.add(new SchemaElement("table").setNum_children(columns.size()));
    columns.forEach(column -> elements.addAll(column.schema()));
    schema =
        new MessageType(
            "table",
            FileField.read(elements.iterator(), 0).children().stream()
                .map(FileField::stored)
                .toList());
    group = new Group();
    out.write(ParquetFile.MAGIC.getBytes(ISO_8859_1));
  }

  void add(List<Value> row) throws IOException {
    group.add(row);
    if (group.bytes > GROUP_BYTES) {
      group.flush();
      group = new Group();
    }
  }

  void finish(KeyValue note) throws IOException {
    if (group.rows > 0) {
      group.flush();
    }
    ByteArrayOutputStream footer = new ByteArrayOutputStream();
    Util.writeFileMetaData(
        new FileMetaData(
                1, elements, groups.stream().mapToLong(RowGroup::getNum_rows).sum(), groups)
            .setCreated_by("Basalt")
            .setKey_value_metadata(List.of(note))
            .setColumn_orders(
                Collections.nCopies(
                    columns.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder()))),
        footer);
    footer.writeTo(out);
    out.write(
        ByteBuffer.allocate(Integer.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(footer.size())
            .array());
    out.write(ParquetFile.MAGIC.getBytes(ISO_8859_1));
  }

  /** The rows that are not yet in the file. */
  private final class Group {
    private final Map<ColumnDescriptor, ChunkWriter> chunks = new LinkedHashMap<>();
    private final ColumnWriteStore store;
    private final List<ColumnWriter> writers;
    private long rows;
    private long bytes;

    Group() {
      List<SchemaElement> leaves = elements.stream().filter(SchemaElement::isSetType).toList();
      for (ColumnDescriptor column : schema.getColumns()) {
        chunks.put(column, new ChunkWriter(column, leaves.get(chunks.size())));
      }
      store = new ColumnWriteStoreV1(schema, key -> requireNonNull(chunks.get(key)), PROPERTIES);
      writers = chunks.keySet().stream().map(store::getColumnWriter).toList();
    }

    void add(List<Value> row) {
      for (int i = 0; i < columns.size(); i++) {
        Value value = row.get(i);
        columns.get(i).write(value, writers.get(i));
        bytes += Long.BYTES + (value.kind == Value.Kind.BYTES ? value.length : 0);
      }
      store.endRecord();
      rows++;
    }

    void flush() throws IOException {
      store.close();
      List<ColumnChunk> written = new ArrayList<>();
      long plainBytes = 0;
      for (ChunkWriter chunk : chunks.values()) {
        ColumnChunk entry = chunk.writeTo(out, position);
        written.add(entry);
        position += entry.meta_data.total_compressed_size;
        plainBytes += entry.meta_data.total_uncompressed_size;
      }
      groups.add(new RowGroup(written, plainBytes, rows));
    }
  }
}

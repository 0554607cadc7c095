package basalt.transfer.parquet;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.SizeStatistics;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.statistics.geospatial.GeospatialStatistics;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.xerial.snappy.Snappy;

/** Gathers one column of one row group, as pages of the first version with Snappy and checksums. */
final class ChunkWriter implements PageWriter {
  private static final int MAX_BOUND_BYTES = 256;

  private final ColumnDescriptor column;
  private final SchemaElement leaf;
  private final Statistics<?> statistics;
  private final Set<Encoding> encodings = EnumSet.noneOf(Encoding.class);

  /** It is known last, and goes first. */
  private final ByteArrayOutputStream dictionary = new ByteArrayOutputStream();

  private final ByteArrayOutputStream pages = new ByteArrayOutputStream();
  private long values;
  private long plainBytes;

  ChunkWriter(ColumnDescriptor column, SchemaElement leaf) {
    this.column = column;
    this.leaf = leaf;
    statistics = Statistics.createStats(column.getPrimitiveType());
  }

  @Override
  public void writeDictionaryPage(DictionaryPage page) throws IOException {
    write(
        new PageHeader()
            .setType(PageType.DICTIONARY_PAGE)
            .setDictionary_page_header(
                new DictionaryPageHeader(page.getDictionarySize(), used(page.getEncoding()))),
        page.getBytes(),
        dictionary);
  }

  @Override
  public void writePage(
      BytesInput bytes,
      int count,
      int rows,
      Statistics<?> ofPage,
      SizeStatistics sizes,
      GeospatialStatistics shapes,
      Encoding repetitions,
      Encoding definitions,
      Encoding data)
      throws IOException {
    writePage(bytes, count, rows, ofPage, repetitions, definitions, data);
  }

  @Override
  public void writePage(
      BytesInput bytes,
      int count,
      int rows,
      Statistics<?> ofPage,
      Encoding repetitions,
      Encoding definitions,
      Encoding data)
      throws IOException {
    values += count;
    statistics.mergeStatistics(ofPage);
    write(
        new PageHeader()
            .setType(PageType.DATA_PAGE)
            .setData_page_header(
                new DataPageHeader(count, used(data), used(definitions), used(repetitions))),
        bytes,
        pages);
  }

  @Override
  @SuppressWarnings("deprecation") // The interface still asks for it.
  public void writePage(
      BytesInput bytes,
      int count,
      Statistics<?> ofPage,
      Encoding repetitions,
      Encoding definitions,
      Encoding data)
      throws IOException {
    writePage(bytes, count, -1, ofPage, repetitions, definitions, data);
  }

  @Override
  public void writePageV2(
      int rows,
      int nulls,
      int count,
      BytesInput repetitions,
      BytesInput definitions,
      Encoding encoding,
      BytesInput data,
      Statistics<?> ofPage) {
    throw new UnsupportedOperationException("Exports have pages of the first version.");
  }

  private void write(PageHeader header, BytesInput bytes, ByteArrayOutputStream out)
      throws IOException {
    ByteArrayOutputStream plain = new ByteArrayOutputStream(Math.toIntExact(bytes.size()));
    bytes.writeAllTo(plain);
    byte[] packed = Snappy.compress(plain.toByteArray());
    CRC32 checksum = new CRC32();
    checksum.update(packed);
    int start = out.size();
    Util.writePageHeader(
        header
            .setUncompressed_page_size(plain.size())
            .setCompressed_page_size(packed.length)
            .setCrc((int) checksum.getValue()),
        out);
    plainBytes += out.size() - start + plain.size();
    out.write(packed);
  }

  private org.apache.parquet.format.Encoding used(Encoding encoding) {
    encodings.add(encoding);
    return org.apache.parquet.format.Encoding.valueOf(encoding.name());
  }

  /** Writes the pages at a position of the file, and returns their entry for the footer. */
  ColumnChunk writeTo(OutputStream out, long position) throws IOException {
    dictionary.writeTo(out);
    pages.writeTo(out);
    ColumnMetaData chunk =
        new ColumnMetaData(
            leaf.type,
            List.copyOf(encodings).stream().map(this::used).toList(),
            List.of(column.getPath()),
            CompressionCodec.SNAPPY,
            values,
            plainBytes,
            getMemSize(),
            position + dictionary.size());
    if (dictionary.size() > 0) {
      chunk.setDictionary_page_offset(position);
    }
    return new ColumnChunk(0).setMeta_data(chunk.setStatistics(bounds()));
  }

  /** Readers skip row groups by these. Bounds would hide a NaN, and order long decimals wrongly. */
  private org.apache.parquet.format.Statistics bounds() {
    var bounds = new org.apache.parquet.format.Statistics().setNull_count(statistics.getNumNulls());
    boolean isOrdered =
        leaf.type != Type.FLOAT
            && leaf.type != Type.DOUBLE
            && !(leaf.type == Type.FIXED_LEN_BYTE_ARRAY && leaf.isSetPrecision());
    return isOrdered && statistics.hasNonNullValue() && statistics.isSmallerThan(MAX_BOUND_BYTES)
        ? bounds.setMin_value(statistics.getMinBytes()).setMax_value(statistics.getMaxBytes())
        : bounds;
  }

  @Override
  public long getMemSize() {
    return (long) dictionary.size() + pages.size();
  }

  @Override
  public long allocatedSize() {
    return getMemSize();
  }

  @Override
  public String memUsageString(String prefix) {
    return prefix + getMemSize();
  }
}

package basalt.wire.rpc;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.ErrorCode;
import basalt.wire.CellBlockReader;
import basalt.wire.CellBlockWriter;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos;

/** The cell codec and compressor that a connection asked for, to and from the default layout. */
record CellFormat(Codec codec, Compressor compressor) {
  static final CellFormat DEFAULT = new CellFormat(Codec.KEY_VALUE, Compressor.NONE);

  enum Codec {
    /** Cells travel inside the messages. */
    NONE,
    KEY_VALUE,
    /** The same, and each cell has its TTL. */
    KEY_VALUE_WITH_TAGS,
    /** Each field with its own size, then an unused sequence number. */
    CELL
  }

  enum Compressor {
    NONE,
    GZIP,
    ZLIB
  }

  static CellFormat of(RPCProtos.ConnectionHeader header) {
    return new CellFormat(
        switch (header.getCellBlockCodecClass()) {
          case "" -> Codec.NONE;
          case "org.apache.hadoop.hbase.codec.KeyValueCodec" -> Codec.KEY_VALUE;
          case "org.apache.hadoop.hbase.codec.KeyValueCodecWithTags" -> Codec.KEY_VALUE_WITH_TAGS;
          case "org.apache.hadoop.hbase.codec.CellCodec" -> Codec.CELL;
          default ->
              throw new FatalConnectionException(
                  "UnsupportedCellCodecException",
                  "Basalt lacks the cell codec " + header.getCellBlockCodecClass() + ".");
        },
        switch (header.getCellBlockCompressorClass()) {
          case "" -> Compressor.NONE;
          case "org.apache.hadoop.io.compress.GzipCodec" -> Compressor.GZIP;
          case "org.apache.hadoop.io.compress.DefaultCodec",
              "org.apache.hadoop.io.compress.DeflateCodec" ->
              Compressor.ZLIB;
          default ->
              throw new FatalConnectionException(
                  "UnsupportedCompressionCodecException",
                  "Basalt lacks the RPC compressor " + header.getCellBlockCompressorClass() + ".");
        });
  }

  /** Whether blocks need no conversion. */
  boolean isPlain() {
    return codec != Codec.CELL && compressor == Compressor.NONE;
  }

  CellBlockReader decode(byte[] frame, int from, int to, int maxBytes) {
    if (isPlain() || from == to) {
      return new CellBlockReader(frame, from, to);
    }
    try (InputStream in = decompress(new ByteArrayInputStream(frame, from, to - from))) {
      byte[] block = in.readNBytes(maxBytes);
      if (in.read() >= 0) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "The cell block expands past the limit of %d bytes.", maxBytes);
      }
      return codec == Codec.CELL
          ? fromCellCodec(block)
          : new CellBlockReader(block, 0, block.length);
    } catch (IOException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception("The cell block is malformed: %s", e);
    }
  }

  /** Converts a block, given in pieces of whole cells, and closes the target. */
  void encode(Iterable<byte[]> pieces, OutputStream target) throws IOException {
    try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(compress(target)))) {
      for (byte[] piece : pieces) {
        if (codec == Codec.CELL) {
          toCellCodec(new CellBlockReader(piece, 0, piece.length), out);
        } else {
          out.write(piece);
        }
      }
    }
  }

  private InputStream decompress(InputStream in) throws IOException {
    return switch (compressor) {
      case NONE -> in;
      case GZIP -> new GZIPInputStream(in);
      case ZLIB -> new InflaterInputStream(in);
    };
  }

  private OutputStream compress(OutputStream out) throws IOException {
    return switch (compressor) {
      case NONE -> out;
      case GZIP -> new GZIPOutputStream(out);
      case ZLIB -> new DeflaterOutputStream(out);
    };
  }

  private static CellBlockReader fromCellCodec(byte[] block) throws IOException {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(block));
    CellBlockWriter cells = new CellBlockWriter();
    while (in.available() > 0) {
      Bytes row = readField(in, Cell.MAX_ROW_BYTES);
      Bytes family = readField(in, Byte.MAX_VALUE);
      cells.add(
          new Cell(
              row,
              family,
              readField(in, block.length),
              in.readLong(),
              CellType.ofCode(in.readByte()),
              readField(in, block.length)));
      in.skipNBytes(Long.BYTES);
    }
    return cells.reader();
  }

  private static Bytes readField(DataInputStream in, int maxBytes) throws IOException {
    int size = in.readInt();
    if (size < 0 || size > Math.min(maxBytes, in.available())) {
      throw new EOFException("a field claims " + size + " bytes");
    }
    return Bytes.wrap(in.readNBytes(size));
  }

  private static void toCellCodec(CellBlockReader cells, DataOutputStream out) throws IOException {
    while (cells.hasNext()) {
      Cell cell = cells.next();
      writeField(cell.row(), out);
      writeField(cell.family(), out);
      writeField(cell.qualifier(), out);
      out.writeLong(cell.timestamp());
      out.writeByte(cell.type().code());
      writeField(cell.value(), out);
      out.writeLong(0);
    }
  }

  private static void writeField(Bytes field, DataOutputStream out) throws IOException {
    out.writeInt(field.length());
    out.write(field.array());
  }
}

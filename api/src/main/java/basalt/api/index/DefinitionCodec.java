package basalt.api.index;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import java.io.ByteArrayOutputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A definition as the text of an option: Base64 of these fields, as {@link DataOutput} writes them.
 *
 * <pre>
 * definition = version id local [descending source] [column] building build
 * build      = bucket nextRow progress obstacle
 * source     = true column | false [width inverted]
 * column     = family qualifier
 * </pre>
 */
final class DefinitionCodec {
  private static final int VERSION = 1;

  private DefinitionCodec() {}

  static Bytes encode(IndexDefinition index) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeByte(VERSION);
      out.writeLong(index.id());
      out.writeBoolean(index.schema().local());
      out.writeInt(index.schema().parts().size());
      for (IndexSchema.Part part : index.schema().parts()) {
        out.writeBoolean(part.descending());
        writeSource(out, part.source());
      }
      out.writeInt(index.schema().covered().size());
      for (IndexSchema.Column column : index.schema().covered()) {
        writeColumn(out, column);
      }
      IndexDefinition.Build build = index.build();
      out.writeBoolean(build != null);
      if (build != null) {
        out.writeInt(build.bucket());
        writeBytes(out, build.nextRow());
        out.writeDouble(build.progress());
        writeBytes(out, Bytes.of(build.obstacle()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Bytes.wrap(Base64.getEncoder().encode(bytes.toByteArray()));
  }

  private static void writeSource(DataOutput out, IndexSchema.Source source) throws IOException {
    out.writeBoolean(source instanceof IndexSchema.Column);
    if (source instanceof IndexSchema.KeyField key) {
      out.writeInt(key.fields().size());
      for (IndexSchema.FieldShape field : key.fields()) {
        out.writeInt(field.width());
        out.writeBoolean(field.inverted());
      }
    } else {
      writeColumn(out, (IndexSchema.Column) source);
    }
  }

  private static void writeColumn(DataOutput out, IndexSchema.Column column) throws IOException {
    writeBytes(out, column.family());
    writeBytes(out, column.qualifier());
  }

  private static void writeBytes(DataOutput out, Bytes bytes) throws IOException {
    out.writeInt(bytes.length());
    out.write(bytes.array());
  }

  static IndexDefinition decode(String name, Bytes text) {
    try {
      ByteBuffer in = ByteBuffer.wrap(Base64.getDecoder().decode(text.array()));
      if (in.get() != VERSION) {
        throw new IllegalArgumentException("unknown version");
      }
      long id = in.getLong();
      boolean local = in.get() != 0;
      IndexSchema schema =
          new IndexSchema(
              name, readList(in, () -> readPart(in)), readList(in, () -> readColumn(in)), local);
      return new IndexDefinition(
          id,
          schema,
          in.get() == 0
              ? null
              : new IndexDefinition.Build(
                  in.getInt(), readBytes(in), in.getDouble(), readBytes(in).toText()));
    } catch (IllegalArgumentException | BufferUnderflowException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "The option INDEX$%s does not define an index. Use createIndex.", Bytes.of(name).brief());
    }
  }

  private static IndexSchema.Part readPart(ByteBuffer in) {
    boolean descending = in.get() != 0;
    return new IndexSchema.Part(
        in.get() != 0
            ? readColumn(in)
            : new IndexSchema.KeyField(
                readList(in, () -> new IndexSchema.FieldShape(in.getInt(), in.get() != 0))),
        descending);
  }

  private static IndexSchema.Column readColumn(ByteBuffer in) {
    return new IndexSchema.Column(readBytes(in), readBytes(in));
  }

  private static Bytes readBytes(ByteBuffer in) {
    byte[] bytes = new byte[readCount(in)];
    in.get(bytes);
    return Bytes.wrap(bytes);
  }

  private static <T> List<T> readList(ByteBuffer in, Supplier<T> element) {
    return Stream.generate(element).limit(readCount(in)).toList();
  }

  private static int readCount(ByteBuffer in) {
    int count = in.getInt();
    if (count < 0 || count > in.remaining()) {
      throw new BufferUnderflowException();
    }
    return count;
  }
}

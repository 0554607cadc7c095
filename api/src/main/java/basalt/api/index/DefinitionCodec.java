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
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A definition as the text of an option: Base64 of these fields, as {@link DataOutput} writes them.
 *
 * <pre>
 * definition = version id local [descending source] [column] building build more
 * more       = in version 2 only: everyRow, and for each part emptyIsMissing isBoolean paddedWidth
 * build      = bucket nextRow progress obstacle
 * source     = true column | false [width inverted]
 * column     = family qualifier
 * </pre>
 */
final class DefinitionCodec {
  /** For an index that needs no more, so that every client can read it. */
  private static final int PLAIN_VERSION = 1;

  private static final int VERSION = 2;

  private DefinitionCodec() {}

  static Bytes encode(IndexDefinition index) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      boolean isPlain =
          !index.schema().everyRow()
              && index.schema().parts().stream()
                  .allMatch(part -> part.form().equals(IndexSchema.Form.AS_IT_IS));
      out.writeByte(isPlain ? PLAIN_VERSION : VERSION);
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
      if (!isPlain) {
        writeMore(out, index.schema());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Bytes.wrap(Base64.getEncoder().encode(bytes.toByteArray()));
  }

  private static void writeMore(DataOutput out, IndexSchema index) throws IOException {
    out.writeBoolean(index.everyRow());
    for (IndexSchema.Part part : index.parts()) {
      out.writeBoolean(part.form().emptyIsMissing());
      out.writeBoolean(part.form().isBoolean());
      out.writeInt(part.form().paddedWidth());
    }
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
      int version = in.get();
      if (version != PLAIN_VERSION && version != VERSION) {
        throw new IllegalArgumentException("unknown version");
      }
      long id = in.getLong();
      boolean local = in.get() != 0;
      IndexSchema schema =
          new IndexSchema(
              name, readList(in, () -> readPart(in)), readList(in, () -> readColumn(in)), local);
      IndexDefinition.Build build =
          in.get() == 0
              ? null
              : new IndexDefinition.Build(
                  in.getInt(), readBytes(in), in.getDouble(), readBytes(in).toText());
      return new IndexDefinition(id, version == VERSION ? readMore(in, schema) : schema, build);
    } catch (IllegalArgumentException | BufferUnderflowException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "The option INDEX$%s does not define an index. Use createIndex.", Bytes.of(name).brief());
    }
  }

  private static IndexSchema readMore(ByteBuffer in, IndexSchema plain) {
    boolean everyRow = in.get() != 0;
    List<IndexSchema.Part> parts = new ArrayList<>();
    for (IndexSchema.Part part : plain.parts()) {
      parts.add(
          new IndexSchema.Part(
              part.source(),
              part.descending(),
              new IndexSchema.Form(in.get() != 0, in.get() != 0, in.getInt())));
    }
    return new IndexSchema(plain.name(), parts, plain.covered(), plain.local(), everyRow);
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

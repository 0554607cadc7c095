package basalt.api.index;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.codec.UntaggedReader;
import basalt.api.codec.UntaggedWriter;
import basalt.api.index.IndexSchema.Column;
import basalt.api.index.IndexSchema.FieldShape;
import basalt.api.index.IndexSchema.Form;
import basalt.api.index.IndexSchema.KeyField;
import basalt.api.index.IndexSchema.Part;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Supplier;

/**
 * A definition as the text of an option: Base64 of these fields, as a {@link UntaggedWriter} writes
 * them.
 *
 * <pre>
 * definition = version id local [descending source] [column] building build more firstSnapshot
 * more       = from version 2 on: everyRow, and for each part emptyIsMissing isBoolean paddedWidth
 * build      = bucket nextRow progress obstacle
 * source     = true column | false [width inverted] | false [] text [column] formula
 * column     = family qualifier
 * </pre>
 *
 * Version 3 is that of a unique index. Versions 4 and 5 are 2 and 3 with a computed part. A first
 * snapshot of 0 is left out.
 */
final class DefinitionCodec {
  /** For an index that needs no more, so that every client can read it. */
  private static final int PLAIN_VERSION = 1;

  private static final int VERSION = 2;
  private static final int UNIQUE_VERSION = 3;
  private static final int COMPUTED_VERSION = 4;
  private static final int COMPUTED_UNIQUE_VERSION = 5;

  private DefinitionCodec() {}

  static Bytes encode(IndexDefinition index) {
    IndexSchema schema = index.schema();
    int version = versionOf(schema);
    boolean isPlain = version == PLAIN_VERSION;
    UntaggedWriter out = new UntaggedWriter();
    out.putByte(version).putLongs(index.id()).putBoolean(schema.local());
    out.putList(schema.parts(), part -> write(out, part));
    out.putList(schema.covered(), column -> write(out, column));
    IndexDefinition.Build build = index.build();
    out.putBoolean(build != null);
    if (build != null) {
      out.putInt(build.bucket()).putBytes(build.nextRow());
      out.putDouble(build.progress()).putText(build.obstacle());
    }
    if (!isPlain) {
      out.putBoolean(schema.everyRow());
      schema.parts().forEach(part -> write(out, part.form()));
    }
    if (index.firstSnapshot() != 0) {
      out.putLongs(index.firstSnapshot());
    }
    return Bytes.wrap(Base64.getEncoder().encode(out.toBytes().array()));
  }

  private static int versionOf(IndexSchema schema) {
    if (schema.parts().stream().anyMatch(part -> part.source() instanceof IndexSchema.Computed)) {
      return schema.unique() ? COMPUTED_UNIQUE_VERSION : COMPUTED_VERSION;
    }
    if (schema.unique()) {
      return UNIQUE_VERSION;
    }
    return !schema.everyRow()
            && schema.parts().stream().allMatch(part -> part.form().equals(Form.AS_IT_IS))
        ? PLAIN_VERSION
        : VERSION;
  }

  private static void write(UntaggedWriter out, Part part) {
    out.putBoolean(part.descending()).putBoolean(part.source() instanceof Column);
    if (part.source() instanceof KeyField key) {
      out.putList(key.fields(), field -> out.putInt(field.width()).putBoolean(field.inverted()));
    } else if (part.source() instanceof IndexSchema.Computed computed) {
      out.putList(List.<Column>of(), column -> write(out, column));
      out.putText(computed.text()).putList(computed.inputs(), column -> write(out, column));
      out.putBytes(computed.formula());
    } else {
      write(out, (Column) part.source());
    }
  }

  private static void write(UntaggedWriter out, Column column) {
    out.putBytes(column.family()).putBytes(column.qualifier());
  }

  private static void write(UntaggedWriter out, Form form) {
    out.putBoolean(form.emptyIsMissing()).putBoolean(form.isBoolean()).putInt(form.paddedWidth());
  }

  static IndexDefinition decode(String name, Bytes text) {
    Supplier<String> complaint =
        () ->
            "The option INDEX$%s does not define an index. Use createIndex."
                .formatted(Bytes.of(name).brief());
    try {
      Bytes fields = Bytes.wrap(Base64.getDecoder().decode(text.array()));
      return UntaggedReader.read(fields, complaint, in -> definition(name, in));
    } catch (IllegalArgumentException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception("%s", complaint.get());
    }
  }

  private static IndexDefinition definition(String name, UntaggedReader in) {
    int version = in.getByte();
    if (version < PLAIN_VERSION || version > COMPUTED_UNIQUE_VERSION) {
      throw new IllegalArgumentException("unknown version");
    }
    long id = in.getLong();
    boolean local = in.getBoolean();
    IndexSchema schema =
        new IndexSchema(
            name, in.getList(() -> part(in, version)), in.getList(() -> column(in)), local);
    IndexDefinition.Build build =
        in.getBoolean()
            ? new IndexDefinition.Build(in.getInt(), in.getBytes(), in.getDouble(), in.getText())
            : null;
    return new IndexDefinition(
        id,
        version == PLAIN_VERSION
            ? schema
            : withMore(in, schema, version == UNIQUE_VERSION || version == COMPUTED_UNIQUE_VERSION),
        build,
        in.hasMore() ? in.getLong() : 0);
  }

  private static IndexSchema withMore(UntaggedReader in, IndexSchema plain, boolean unique) {
    boolean everyRow = in.getBoolean();
    List<Part> parts = new ArrayList<>();
    for (Part part : plain.parts()) {
      Form form = new Form(in.getBoolean(), in.getBoolean(), in.getInt());
      parts.add(new Part(part.source(), part.descending(), form));
    }
    return new IndexSchema(plain.name(), parts, plain.covered(), plain.local(), everyRow, unique);
  }

  private static Part part(UntaggedReader in, int version) {
    boolean descending = in.getBoolean();
    if (in.getBoolean()) {
      return new Part(column(in), descending);
    }
    List<FieldShape> fields = in.getList(() -> new FieldShape(in.getInt(), in.getBoolean()));
    return new Part(
        fields.isEmpty() && version >= COMPUTED_VERSION
            ? new IndexSchema.Computed(in.getText(), in.getList(() -> column(in)), in.getBytes())
            : new KeyField(fields),
        descending);
  }

  private static Column column(UntaggedReader in) {
    return new Column(in.getBytes(), in.getBytes());
  }
}

package basalt.transfer.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;

/** A field of a file's schema, with those inside it. */
record FileField(SchemaElement element, List<FileField> children) {
  private static final int MAX_DEPTH = 100;

  /** Takes the next field from a footer, which lists them depth first. */
  static FileField read(Iterator<SchemaElement> elements, int depth) throws IOException {
    if (!elements.hasNext() || depth > MAX_DEPTH) {
      throw new IOException("its schema is incomplete, or nested too deeply");
    }
    SchemaElement element = elements.next();
    List<FileField> children = new ArrayList<>();
    while (children.size() < element.num_children) {
      children.add(read(elements, depth + 1));
    }
    if (depth > 0
        && (element.repetition_type == null || (children.isEmpty() && element.type == null))) {
      throw new IOException("its field " + element.name + " has no type");
    }
    return new FileField(element, children);
  }

  String name() {
    return element.name;
  }

  boolean isLeaf() {
    return children.isEmpty();
  }

  boolean isRepeated() {
    return element.repetition_type == FieldRepetitionType.REPEATED;
  }

  boolean isList() {
    return repeatsOneField()
        && (element.converted_type == ConvertedType.LIST
            || (element.isSetLogicalType() && element.logicalType.isSetLIST()));
  }

  boolean isMap() {
    return repeatsOneField()
        && children.get(0).children.size() == 2
        && (element.converted_type == ConvertedType.MAP
            || element.converted_type == ConvertedType.MAP_KEY_VALUE
            || (element.isSetLogicalType() && element.logicalType.isSetMAP()));
  }

  private boolean repeatsOneField() {
    return children.size() == 1 && children.get(0).isRepeated();
  }

  /** Whether a list's repeated group only wraps the element. In older files it is the element. */
  boolean wrapsElements() {
    if (!isList()) {
      return false;
    }
    FileField repeated = children.get(0);
    return repeated.children.size() == 1
        && !repeated.repeatsOneField()
        && !repeated.name().equals("array")
        && !repeated.name().equals(name() + "_tuple");
  }

  /** Returns it as the library wants it, which needs no more than how it is stored. */
  Type stored() {
    Type.Repetition repetition = Type.Repetition.valueOf(element.repetition_type.name());
    return isLeaf()
        ? new PrimitiveType(repetition, primitive(element.type), element.type_length, name())
        : new GroupType(repetition, name(), children.stream().map(FileField::stored).toList());
  }

  static PrimitiveTypeName primitive(org.apache.parquet.format.Type type) {
    return type == org.apache.parquet.format.Type.BYTE_ARRAY
        ? PrimitiveTypeName.BINARY
        : PrimitiveTypeName.valueOf(type.name());
  }
}

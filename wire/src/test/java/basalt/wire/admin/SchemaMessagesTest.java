package basalt.wire.admin;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class SchemaMessagesTest {
  @Test
  void aSchemaComesBackExactlyAsItWasSent() {
    Options options =
        new Options(
            new TreeMap<>(Map.of(Bytes.of(-1), Bytes.of(-2), Bytes.of("VERSIONS"), Bytes.of("03"))),
            new TreeMap<>(Map.of("clé", "")));
    TableSchema schema =
        new TableSchema(
            TableName.of("shop:orders"),
            List.of(new FamilySchema(Bytes.of("f"), options), FamilySchema.of("bare")),
            options);
    assertThat(SchemaMessages.decode(SchemaMessages.encode(schema))).isEqualTo(schema);
  }
}

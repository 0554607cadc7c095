package basalt.transfer.phoenix;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Row;
import basalt.sql.value.DataType;
import basalt.sql.value.SqlType;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Value;
import java.util.Optional;

/** A row of one of Phoenix's own tables, whose keys are text and whose qualifiers are names. */
record SystemRow(Row row, boolean isSalted) {
  private static final String FAMILY = "0";

  /** Returns a field of the key, which is empty for NULL. */
  String keyField(int position) {
    int start = isSalted ? 1 : 0;
    String key = new String(row.key().array(), start, row.key().length() - start, UTF_8);
    String[] fields = key.split("\0", -1);
    return position < fields.length ? fields[position] : "";
  }

  Optional<Bytes> bytes(String column) {
    return row.value(FAMILY, column).filter(value -> !value.isEmpty());
  }

  /** Returns the empty string for NULL. */
  String text(String column) {
    return bytes(column).map(Bytes::toText).orElse("");
  }

  boolean flag(String column) {
    return bytes(column).filter(value -> value.array()[0] != 0).isPresent();
  }

  Optional<Long> number(String column, DataType type) {
    return bytes(column)
        .map(
            stored -> {
              Value value =
                  StoredValues.decode(
                      stored.array(), 0, stored.length(), SqlType.of(type), new Value());
              if (value == null) {
                throw malformed(column);
              }
              return value.number;
            });
  }

  /** Returns 0 for NULL. */
  int small(String column, DataType type) {
    return number(column, type).orElse(0L).intValue();
  }

  BasaltException malformed(String column) {
    return ErrorCode.INVALID_ARGUMENT.exception(
        "Row '%s' of Phoenix's system tables has no %s that Basalt can read.",
        row.key().brief(), column);
  }
}

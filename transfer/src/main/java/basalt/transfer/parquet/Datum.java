package basalt.transfer.parquet;

import basalt.api.Bytes;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.util.List;

/** A value as a file has it, before it is fitted to a column. */
sealed interface Datum {
  Datum NULL = new Null();

  record Null() implements Datum {}

  /** A number, a truth or a time. */
  record Scalar(Value value, SqlType type) implements Datum {}

  /** Bytes that the file says are UTF-8. */
  record Text(Bytes bytes) implements Datum {}

  record Blob(Bytes bytes) implements Datum {}

  record Uuid(Bytes bytes) implements Datum {}

  record Items(List<Datum> items) implements Datum {}

  /** A struct or a map. */
  record Members(List<Datum> names, List<Datum> values) implements Datum {}

  /** A value that no type of SQL's holds. It spoils only its own record. */
  record Unfit(String problem) implements Datum {}
}

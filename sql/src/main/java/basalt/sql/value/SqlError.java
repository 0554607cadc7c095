package basalt.sql.value;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Why a statement failed. Where Phoenix has an SQLState for the cause, this is the same. They
 * travel by position, so new ones go last.
 */
public enum SqlError {
  CONNECTION("08006"),
  UNSUPPORTED("0A000"),
  PARAMETER("07001"),
  TOO_MANY_ROWS("21000"),
  BAD_VALUE("22000"),
  OUT_OF_RANGE("22003"),
  TYPE_MISMATCH("22005"),
  DIVISION_BY_ZERO("22012"),
  CONSTRAINT("23018"),
  CURSOR("24000"),
  UNCOMMITTED("25000"),
  READ_ONLY("25006"),
  LOGIN("28000"),
  DENIED("42501"),
  INVALID("42000"),
  AMBIGUOUS_COLUMN("42702"),
  NO_COLUMN("42703"),
  COLUMN_EXISTS("42711"),
  GROUPING("42Y27"),
  NO_FUNCTION("42F01"),
  NO_TABLE("42M03"),
  TABLE_EXISTS("42M04"),
  NO_INDEX("42M06"),
  NO_SEQUENCE("42Z01"),
  SEQUENCE_EXISTS("42Z00"),
  SYNTAX("42P00"),
  SCHEMA("43M05"),
  OVERLOADED("53000"),
  LIMIT("54000"),
  CANCELLED("57014"),
  STORAGE("58030"),
  TIMEOUT("HYT00"),
  INTERNAL("XX000"),
  CONFLICT("40001"),
  DUPLICATE_KEY("23505"),
  OUTCOME_UNKNOWN("08007"),
  IN_TRANSACTION("25001"),
  NO_TRANSACTION("25P01"),
  TRANSACTION_FAILED("25P02"),
  NO_SAVEPOINT("3B001");

  private final String state;

  SqlError(String state) {
    this.state = state;
  }

  public String state() {
    return state;
  }

  /** Whether a statement itself is the cause, and not the time, the load or the network. */
  public boolean isFaultOfStatement() {
    return switch (this) {
      case CONNECTION,
          OUTCOME_UNKNOWN,
          OVERLOADED,
          CANCELLED,
          STORAGE,
          TIMEOUT,
          INTERNAL,
          CONFLICT ->
          false;
      default -> true;
    };
  }

  @FormatMethod
  public SqlFailure exception(String format, @Nullable Object... arguments) {
    return new SqlFailure(this, String.format(Locale.ROOT, format, arguments), null);
  }
}

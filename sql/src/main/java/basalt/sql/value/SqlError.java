package basalt.sql.value;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The kinds of failure, each with its SQLState and Phoenix's error code, or 0. They travel by
 * position, so new ones go last. A narrower cause is a {@link Refusal}.
 */
public enum SqlError {
  CONNECTION("08006", 101),
  UNSUPPORTED("0A000", 0),
  PARAMETER("INT05", 2004),
  TOO_MANY_ROWS("22015", 215),
  BAD_VALUE("22000", 201),
  OUT_OF_RANGE("22003", 206),
  TYPE_MISMATCH("22005", 203),
  DIVISION_BY_ZERO("22012", 202),
  CONSTRAINT("23018", 218),
  CURSOR("24015", 401),
  UNCOMMITTED("25000", 0),
  READ_ONLY("25006", 0),
  LOGIN("28000", 0),
  DENIED("42501", 0),
  INVALID("42000", 0),
  AMBIGUOUS_COLUMN("42702", 502),
  NO_COLUMN("42703", 504),
  COLUMN_EXISTS("42892", 514),
  GROUPING("42Y27", 1018),
  NO_FUNCTION("42F01", 6001),
  NO_TABLE("42M03", 1012),
  TABLE_EXISTS("42M04", 1013),
  NO_INDEX("42M06", 1042),
  NO_SEQUENCE("42Z01", 1201),
  SEQUENCE_EXISTS("42Z00", 1200),
  SYNTAX("42P00", 601),
  SCHEMA("43M05", 722),
  OVERLOADED("53000", 0),
  LIMIT("54000", 0),
  CANCELLED("57014", 0),
  STORAGE("58030", 0),
  TIMEOUT("TIM01", 6000),
  INTERNAL("XX000", 0),
  CONFLICT("40001", 523),
  DUPLICATE_KEY("23505", 0),
  OUTCOME_UNKNOWN("08007", 0),
  IN_TRANSACTION("25001", 0),
  NO_TRANSACTION("25P01", 0),
  TRANSACTION_FAILED("25P02", 0),
  NO_SAVEPOINT("3B001", 0);

  private final String state;
  final int code;

  SqlError(String state, int code) {
    this.state = state;
    this.code = code;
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

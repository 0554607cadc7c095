package basalt.api.schema;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The option in which a table keeps what SQL knows of it. Each change has the next revision, so
 * that the master can refuse one that was worked out before another.
 */
public record SqlOption(long revision, String definition) {
  public static final String NAME = "SQL";

  /** The endpoint that reads regions for queries. */
  public static final String ENDPOINT = "BasaltSql";

  /** A method of that endpoint. Its answer is empty unless the table's reads have observers. */
  public static final String READ_OBSERVERS = "readObservers";

  /** The column that every upsert writes, so that a row of only NULLs exists. */
  public static final Bytes MARKER = Bytes.of("_0");

  /** An option that is never stored, and is shown to a user who may read only some columns. */
  public static final String PARTLY_READABLE = "PARTLY_READABLE";

  private static final Pattern FORM = Pattern.compile("(\\d{1,18}):(.*)");

  public static Optional<SqlOption> of(TableSchema schema) {
    return schema
        .options()
        .text(NAME)
        .map(FORM::matcher)
        .filter(Matcher::matches)
        .map(parts -> new SqlOption(Long.parseLong(parts.group(1)), parts.group(2)));
  }

  public static TableSchema revise(TableSchema schema, String definition) {
    return schema.with(
        NAME, (of(schema).map(SqlOption::revision).orElse(0L) + 1) + ":" + definition);
  }

  /** Returns a schema that, in a change of its table, has the option taken away. */
  public static TableSchema remove(TableSchema schema) {
    return revise(schema, "");
  }

  /**
   * Returns a changed schema as it is to be stored. One that does not mention the option keeps the
   * old one's, since a program that knows nothing of SQL would not repeat it.
   */
  public static TableSchema carriedOver(TableSchema old, TableSchema changed) {
    checkChange(old, changed);
    if (of(changed).filter(option -> option.definition.isEmpty()).isPresent()) {
      return new TableSchema(changed.name(), changed.families(), changed.options().without(NAME));
    }
    return old.options()
        .text(NAME)
        .filter(kept -> changed.options().text(NAME).isEmpty())
        .map(kept -> changed.with(NAME, kept))
        .orElse(changed);
  }

  /** Refuses a new schema that would undo a change to the option. */
  private static void checkChange(TableSchema old, TableSchema changed) {
    Optional<SqlOption> before = of(old);
    Optional<SqlOption> after = of(changed);
    if (before.isPresent()
        && after.isPresent()
        && !before.equals(after)
        && after.get().revision != before.get().revision + 1) {
      throw ErrorCode.CONSTRAINT_VIOLATED.exception(
          "SQL has changed table %s since this schema was read. Read it again, and repeat the"
              + " change.",
          old.name());
    }
  }
}

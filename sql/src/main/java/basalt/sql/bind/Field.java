package basalt.sql.bind;

import basalt.sql.expr.Expr;
import basalt.sql.value.ResultColumn;
import java.util.List;

/**
 * A column that a query can name.
 *
 * @param range the name of its table in the query: an alias, or a schema and a table; or none
 * @param family empty if it has none
 * @param isPreferred whether its bare name means it, and not a column of another family
 */
record Field(
    List<String> range,
    String family,
    boolean isPreferred,
    Reach reach,
    ResultColumn description,
    Expr value) {
  /** How it can be named. */
  enum Reach {
    ANY,
    /** Only with its table, since USING has merged it with another. */
    QUALIFIED,
    /** Only by a function. */
    FUNCTION,
    /** Not at all. It is the raw row key. */
    NONE
  }

  static Field of(List<String> range, ResultColumn description, Expr value) {
    return new Field(range, "", false, Reach.ANY, description, value);
  }

  String name() {
    return description.label();
  }

  /** Whether what comes before a name or a star fits it. */
  boolean isIn(List<String> qualifier) {
    if (qualifier.isEmpty() || reach == Reach.NONE || reach == Reach.FUNCTION) {
      return reach == Reach.ANY;
    }
    int last = qualifier.size() - 1;
    return isInRange(qualifier)
        || (qualifier.get(last).equals(family) && isInRange(qualifier.subList(0, last)));
  }

  private boolean isInRange(List<String> qualifier) {
    return qualifier.size() <= range.size()
        && range.subList(range.size() - qualifier.size(), range.size()).equals(qualifier);
  }

  Field reached(Reach other) {
    return new Field(range, family, isPreferred, other, description, value);
  }

  /** Returns it as a column of a join, where it comes after so many others. */
  Field joined(int offset, boolean mayBeMissing) {
    return new Field(
        range,
        family,
        isPreferred,
        reach,
        mayBeMissing ? description.orNull() : description,
        value.mapColumns(column -> column.at(column.index() + offset)));
  }
}

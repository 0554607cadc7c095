package basalt.sql.sequence;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.sql.catalog.Names;

/** A sequence's name, and the tenant who alone sees it, or nothing. */
public record SequenceName(TableName name, String tenant) {
  /** No table's name has this. */
  private static final char SEPARATOR = '\0';

  static SequenceName ofKey(Bytes key) {
    String text = key.toText();
    int end = text.indexOf(SEPARATOR);
    return end < 0
        ? new SequenceName(TableName.of(text), "")
        : new SequenceName(TableName.of(text.substring(0, end)), text.substring(end + 1));
  }

  Bytes key() {
    return Bytes.of(tenant.isEmpty() ? name.toString() : name.toString() + SEPARATOR + tenant);
  }

  @Override
  public String toString() {
    return Names.print(name);
  }
}

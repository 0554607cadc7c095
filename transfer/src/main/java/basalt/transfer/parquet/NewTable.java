package basalt.transfer.parquet;

import static basalt.sql.syntax.ParsedSql.quote;

import basalt.api.ErrorCode;
import basalt.sql.value.DataType;
import basalt.sql.value.SqlType;
import basalt.transfer.typed.Mapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The SQL table that an import creates for a file's fields.
 *
 * @param given its name, as the command line has it
 */
record NewTable(String given, List<String> fields, List<SqlType> types, Mapping mapping) {
  private static final Pattern NAME_PART = Pattern.compile("\"[^\"]*\"|[^.:\"]+");

  /** What no array holds is kept as JSON. */
  static SqlType typeOf(FileField field) {
    FileField element = field;
    if (field.isList() && !field.isRepeated()) {
      element = field.children().get(0);
      element = field.wrapsElements() ? element.children().get(0) : element;
    }
    if (!element.isLeaf()) {
      return SqlType.of(DataType.JSON);
    }
    SqlType type = LeafType.of(element.element()).sql();
    if (!field.isList() && !field.isRepeated()) {
      return type;
    }
    return type.base() == DataType.VARBINARY ? SqlType.of(DataType.JSON) : type.array();
  }

  /** As in SQL, only the quoted parts keep their case. */
  String name() {
    return NAME_PART
        .matcher(given)
        .results()
        .map(MatchResult::group)
        .map(part -> part.startsWith("\"") ? part : quote(part.toUpperCase(Locale.ROOT)))
        .collect(Collectors.joining("."));
  }

  String definition(List<String> keyFields) {
    List<Integer> key = keyFields.stream().map(name -> Mapping.indexOf(fields, name)).toList();
    List<String> columns = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      if (!mapping.given(fields.get(i)).equals(Optional.of(Mapping.LEFT_OUT))) {
        columns.add(column(i, key.contains(i)) + " " + types.get(i));
      } else if (key.contains(i)) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "The key's field '%s' is left out. Choose another with --key.", fields.get(i));
      }
    }
    return "CREATE TABLE %s (%s, CONSTRAINT pk PRIMARY KEY (%s))"
        .formatted(
            name(),
            String.join(", ", columns),
            key.stream().map(i -> column(i, true)).collect(Collectors.joining(", ")));
  }

  private String column(int position, boolean isKey) {
    String field = fields.get(position);
    Optional<String> sent = mapping.given(field);
    String[] parts = sent.orElse("").split(":", 2);
    if (parts.length == 2 && !isKey) {
      return quote(parts[0]) + "." + quote(parts[1]);
    }
    String name = sent.orElse(field);
    // In upper case, a plain name needs no quotes in a query.
    boolean folds =
        name.matches("\\w+") && fields.stream().filter(name::equalsIgnoreCase).count() < 2;
    return mapping.family().filter(any -> !isKey).map(family -> quote(family) + ".").orElse("")
        + quote(folds ? name.toUpperCase(Locale.ROOT) : name);
  }
}

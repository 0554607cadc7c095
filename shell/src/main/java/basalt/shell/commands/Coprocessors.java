package basalt.shell.commands;

import basalt.api.Bytes;
import basalt.api.schema.CoprocessorSpec;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import basalt.shell.language.Argument;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Coprocessors as {@code create} and {@code alter} name them. */
final class Coprocessors {
  private Coprocessors() {}

  /** Takes {@code 'jar|class|priority|arguments'}, or the same as a hash. */
  static Bytes specOf(Argument given) {
    if (!given.isHash()) {
      return given.bytes();
    }
    Keywords parts =
        new Keywords(given.entries(), Keywords.names("JAR_PATH CLASSNAME PRIORITY PROPERTIES"));
    String arguments =
        parts.get("PROPERTIES").stream()
            .flatMap(properties -> properties.entries().stream())
            .map(entry -> entry.key().toText() + "=" + partOf(entry.value(), ","))
            .collect(Collectors.joining(","));
    return Bytes.of(
        Stream.of("JAR_PATH", "CLASSNAME", "PRIORITY")
            .map(key -> parts.get(key).map(part -> partOf(part, "|")).orElse(""))
            .collect(Collectors.joining("|", "", "|" + arguments)));
  }

  private static String partOf(Argument part, String separator) {
    if (part.text().contains(separator)) {
      throw part.position().error("This part of a coprocessor cannot contain '" + separator + "'.");
    }
    return part.text();
  }

  static TableSchema remove(TableSchema schema, Argument classNames) {
    Options options = schema.options();
    for (Argument name : classNames.flatten()) {
      options =
          options.without(
              options.attributes().entrySet().stream()
                  .filter(
                      option ->
                          CoprocessorSpec.classOf(option.getValue().toText()).equals(name.text()))
                  .map(option -> option.getKey().toText())
                  .filter(CoprocessorSpec::isKey)
                  .findFirst()
                  .orElseThrow(
                      () ->
                          name.position()
                              .error("Table " + schema.name() + " has no such coprocessor.")));
    }
    return new TableSchema(schema.name(), schema.families(), options);
  }
}

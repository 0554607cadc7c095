package basalt.cli;

import basalt.api.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code backup} and {@code restore} work on: a name and a folder, or all of a folder. */
final class BackupOperands {
  @Option(
      names = "--all",
      description =
          "The whole database, with its namespaces, SQL definitions, sequences, grants and quotas.")
  boolean isAll;

  @Parameters(arity = "1..2", hidden = true, paramLabel = "DIR")
  List<String> words = new ArrayList<>();

  String name() {
    return words.get(0);
  }

  /** Also refuses a name that is missing, or one too many. */
  String folder(boolean standsAlone) {
    if (words.size() != (standsAlone ? 1 : 2)) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s",
          standsAlone
              ? "Give only the folder, and no name."
              : "Give a snapshot or table and then a folder, or --all and a folder.");
    }
    return words.get(words.size() - 1);
  }
}

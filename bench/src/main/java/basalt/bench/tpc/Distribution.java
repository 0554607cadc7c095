package basalt.bench.tpc;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** One of the lists from which TPC-DS draws its data. Rows and fields count from 1. */
record Distribution(List<List<String>> rows) {
  /** The generator's files, where the templates have another name for one. */
  private static final Map<String, String> FILES =
      Map.of(
          "fips_county", "fips",
          "gender", "genders",
          "marital_status", "marital_statuses",
          "i_manager_id", "item_manager_id",
          "stores", "syllables");

  /** A line is "field, field: weight, weight". The weights are left out. */
  static Distribution named(String name) {
    return new Distribution(
        Resources.withoutComments(
                "io/trino/tpcds/distribution/" + FILES.getOrDefault(name, name) + ".dst")
            .lines()
            .filter(line -> line.contains(":"))
            .map(line -> line.substring(0, line.lastIndexOf(':')).split(","))
            .map(fields -> Stream.of(fields).map(String::strip).toList())
            .toList());
  }

  String member(int row, int field) {
    return rows.get(row - 1).get(field - 1);
  }

  String draw(int field, Random random) {
    return member(1 + random.nextInt(rows.size()), field);
  }
}

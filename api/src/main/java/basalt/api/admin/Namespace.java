package basalt.api.admin;

import basalt.api.TableName;
import basalt.api.schema.Options;
import java.util.Collections;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** A group of tables. Its configuration is kept as given, and may set quotas. */
public record Namespace(String name, SortedMap<String, String> configuration) {
  public Namespace {
    TableName.checkNamespace(name);
    configuration = Collections.unmodifiableSortedMap(new TreeMap<>(configuration));
  }

  public static Namespace of(String name) {
    return new Namespace(name, new TreeMap<>());
  }

  /** Returns the quota of tables, if there is one. */
  public Optional<Long> maxTables() {
    return quota("hbase.namespace.quota.maxtables");
  }

  /** Returns the quota of regions over all tables, if there is one. */
  public Optional<Long> maxRegions() {
    return quota("hbase.namespace.quota.maxregions");
  }

  private Optional<Long> quota(String key) {
    return new Options(new TreeMap<>(), configuration).number(key, 1, Long.MAX_VALUE);
  }
}

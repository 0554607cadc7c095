package basalt.server.control;

import basalt.api.TableName;
import basalt.api.access.Account;
import basalt.api.access.Policy;
import basalt.api.index.IndexDefinition;
import basalt.master.Catalog;
import basalt.master.TableEntry;
import basalt.runtime.Randomness;
import basalt.storage.bulk.Definitions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Gives backups the {@link Definitions} of a catalog. Safe for many threads. */
final class CatalogDefinitions {
  private record Pause(TableEntry table, long number) {}

  private final Randomness random;
  private Map<TableName, Pause> pauses = Map.of();

  CatalogDefinitions(Randomness random) {
    this.random = random;
  }

  synchronized Definitions of(Catalog catalog) {
    List<TableEntry> tables =
        catalog.tables().values().stream()
            .filter(table -> !Catalog.isInternal(table.name()))
            .toList();
    pauses =
        tables.stream()
            .filter(table -> !table.enabled())
            .collect(Collectors.toMap(TableEntry::name, this::pauseOf));
    List<Account> members =
        catalog.policy().accounts().stream()
            .filter(account -> !account.groups().isEmpty())
            .map(account -> new Account(account.name(), "", "", account.groups()))
            .toList();
    return new Definitions(
        List.copyOf(catalog.namespaces().values()),
        tables.stream().map(this::entryOf).toList(),
        Policy.EMPTY
            .withGrants(catalog.policy().grants())
            .withQuotas(catalog.policy().quotas())
            .withAccounts(members));
  }

  @SuppressWarnings("ReferenceEquality") // Enabling and disabling leaves an equal, but new entry.
  private Pause pauseOf(TableEntry table) {
    Pause known = pauses.get(table.name());
    return known != null && known.table() == table
        ? known
        : new Pause(table, random.uniqueLong() | 1);
  }

  private Definitions.Entry entryOf(TableEntry table) {
    // A build notes its progress every second, which is no change of the definition.
    List<IndexDefinition> ready =
        IndexDefinition.of(table.schema()).stream().map(index -> index.with(null)).toList();
    Pause pause = pauses.get(table.name());
    return new Definitions.Entry(
        IndexDefinition.replaceAll(table.schema(), ready),
        Set.copyOf(table.layout().familyIds().values()),
        pause == null ? 0 : pause.number());
  }
}

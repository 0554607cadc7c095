package basalt.server.control;

import basalt.api.access.AccessControl;
import basalt.api.access.Account;
import basalt.api.access.Grant;
import basalt.api.access.Policy;
import basalt.api.access.PolicyChange;
import basalt.api.access.Quota;
import basalt.api.access.Scope;
import basalt.master.AccessChanges;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The catalog's policy, for a caller who may do everything. */
record CatalogAccess(Master master) implements AccessControl {
  @Override
  public Optional<String> user() {
    return Optional.empty();
  }

  @Override
  public void change(PolicyChange change) {
    master.apply(catalog -> AccessChanges.apply(catalog, change));
    // A repeat changes nothing, but the first attempt may not have reached every node.
    master.awaitNodes();
  }

  @Override
  public List<Grant> grants(Scope scope) {
    return policy().grants().stream().filter(grant -> scope.covers(grant.scope())).toList();
  }

  @Override
  public boolean holds(Grant rights) {
    return policy().grantsOf(rights.holder()).stream()
        .filter(grant -> grant.scope().covers(rights.scope()))
        .flatMap(grant -> grant.actions().stream())
        .collect(Collectors.toSet())
        .containsAll(rights.actions());
  }

  @Override
  public List<Quota> quotas() {
    return policy().quotas();
  }

  @Override
  public List<Account> accounts() {
    return policy().accounts().stream().map(Account::masked).toList();
  }

  private Policy policy() {
    return master.catalog().policy();
  }
}

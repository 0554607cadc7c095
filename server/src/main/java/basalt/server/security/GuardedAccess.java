package basalt.server.security;

import basalt.api.access.AccessControl;
import basalt.api.access.Account;
import basalt.api.access.Action;
import basalt.api.access.Grant;
import basalt.api.access.PolicyChange;
import basalt.api.access.Quota;
import basalt.api.access.Scope;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Grants, quotas and accounts, as one user may see and change them. */
record GuardedAccess(AccessControl next, Rights rights, Set<String> admins)
    implements AccessControl {
  @Override
  public Optional<String> user() {
    return Optional.of(rights.user());
  }

  @Override
  public void change(PolicyChange change) {
    rights.run(change.toString(), change.governedBy(), () -> next.change(change), Action.ADMIN);
  }

  @Override
  public List<Grant> grants(Scope scope) {
    rights.require("list grants", scope, Action.ADMIN);
    return next.grants(scope);
  }

  @Override
  public boolean holds(Grant asked) {
    if (!asked.holder().equals(rights.user())) {
      rights.require("test another user's rights", asked.scope(), Action.ADMIN);
    }
    return admins.contains(asked.holder()) || next.holds(asked);
  }

  /** Others than admins get those that can slow them down. */
  @Override
  public List<Quota> quotas() {
    return next.quotas().stream()
        .filter(quota -> rights.has(Scope.GLOBAL, Action.ADMIN) || concerns(quota))
        .toList();
  }

  private boolean concerns(Quota quota) {
    return quota.user().isEmpty()
        ? quota
            .scope()
            .tableName()
            .map(rights::sees)
            .orElseGet(() -> rights.seesNamespace(quota.scope().namespace()))
        : quota.user().equals(rights.user());
  }

  @Override
  public List<Account> accounts() {
    rights.require("list users", Scope.GLOBAL, Action.ADMIN);
    return next.accounts();
  }
}

package basalt.wire.admin;

import basalt.api.Bytes;
import basalt.api.access.AccessControl;
import basalt.api.access.Account;
import basalt.api.access.Grant;
import basalt.api.access.Policy;
import basalt.api.access.PolicyChange;
import basalt.api.access.PolicyCodec;
import basalt.api.access.Quota;
import basalt.api.access.Scope;
import basalt.wire.rpc.MessageService;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The methods that Basalt adds to MasterService for {@link AccessControl}, both ends. */
record RemoteAccess(MasterCalls calls) implements AccessControl {
  private static final String USER = "BasaltUser";
  private static final String CHANGE = "BasaltChangePolicy";
  private static final String GRANTS = "BasaltGrants";
  private static final String HOLDS = "BasaltHolds";
  private static final String QUOTAS = "BasaltQuotas";
  private static final String ACCOUNTS = "BasaltAccounts";

  static void register(MessageService service, AccessCalls local) {
    AccessControl access = local.access();
    Map.<String, UnaryOperator<Bytes>>of(
            USER, none -> Bytes.of(access.user().orElse("")),
            CHANGE,
                request -> {
                  PolicyChange change = PolicyCodec.decodeChange(request);
                  boolean isOfQuota =
                      change instanceof PolicyChange.Limit
                          || change instanceof PolicyChange.Unlimit;
                  (isOfQuota ? access : local.enforced()).change(change);
                  return Bytes.EMPTY;
                },
            GRANTS,
                request ->
                    PolicyCodec.encode(
                        Policy.EMPTY.withGrants(
                            local.enforced().grants(PolicyCodec.decodeScope(request)))),
            HOLDS,
                request ->
                    Bytes.of(
                        Boolean.toString(
                            PolicyCodec.decodePolicy(request).grants().stream()
                                .allMatch(local.enforced()::holds))),
            QUOTAS, none -> PolicyCodec.encode(Policy.EMPTY.withQuotas(access.quotas())),
            ACCOUNTS,
                none -> PolicyCodec.encode(Policy.EMPTY.withAccounts(local.enforced().accounts())))
        .forEach(service::onBytes);
  }

  @Override
  public Optional<String> user() {
    return Optional.of(calls.askBytes(USER, Bytes.EMPTY).toText()).filter(user -> !user.isEmpty());
  }

  @Override
  public void change(PolicyChange change) {
    calls.askBytes(CHANGE, PolicyCodec.encode(change));
  }

  @Override
  public List<Grant> grants(Scope scope) {
    return PolicyCodec.decodePolicy(calls.askBytes(GRANTS, PolicyCodec.encode(scope))).grants();
  }

  @Override
  public boolean holds(Grant rights) {
    return Boolean.parseBoolean(
        calls
            .askBytes(HOLDS, PolicyCodec.encode(Policy.EMPTY.withGrants(List.of(rights))))
            .toText());
  }

  @Override
  public List<Quota> quotas() {
    return PolicyCodec.decodePolicy(calls.askBytes(QUOTAS, Bytes.EMPTY)).quotas();
  }

  @Override
  public List<Account> accounts() {
    return PolicyCodec.decodePolicy(calls.askBytes(ACCOUNTS, Bytes.EMPTY)).accounts();
  }
}

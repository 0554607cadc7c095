package basalt.server.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.access.Account;
import basalt.api.access.Policy;
import basalt.api.access.Secrets;
import basalt.runtime.Lane;
import basalt.runtime.NodeRuntime;
import basalt.runtime.Scheduler;
import basalt.wire.rpc.CallerAdmission.Caller;
import basalt.wire.rpc.Kerberos;
import basalt.wire.security.Tls;
import java.io.Closeable;
import java.net.SocketAddress;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Finds out who a caller is, on any port: by Kerberos, else by a password or token, else by a
 * certificate. Safe for many threads.
 */
public final class Logins implements Closeable {
  /** The name under which nodes act. It is not a legal one for a user. */
  public static final String NODE = "(node)";

  private static final int MAX_WAITING_PASSWORDS = 32;
  private static final int MAX_REMEMBERED = 10_000;
  private static final int MAX_HEADER_LENGTH = 8192;
  private static final String WRONG = "The user name, password or token is wrong.";

  /** Who a caller is, and whether the secret that proved it still holds. */
  public record Identity(String user, BooleanSupplier isCurrent) {}

  /** The accounts of a policy, by name and by the hash of their token. */
  private record Accounts(
      Policy source, Map<String, Account> byName, Map<String, Account> byToken) {
    static Accounts of(Policy policy) {
      return new Accounts(
          policy,
          policy.accounts().stream().collect(Collectors.toMap(Account::name, account -> account)),
          policy.accounts().stream()
              .filter(account -> !account.tokenHash().isEmpty())
              .collect(Collectors.toMap(Account::tokenHash, account -> account)));
    }
  }

  private final NodeKeys keys;
  private final Supplier<Policy> policy;
  private final AuditLog audit;
  private volatile Accounts accounts = Accounts.of(Policy.EMPTY);

  /** HTTP sends the password with each request, so the right ones are known by a quick hash. */
  private final Set<String> provenPasswords = ConcurrentHashMap.newKeySet();

  private final String pepper = Secrets.newToken();

  /** Guessing can keep these threads busy, but no others. */
  private final Lane hashing;

  public Logins(Scheduler scheduler, NodeKeys keys, Supplier<Policy> policy, AuditLog audit) {
    this.keys = keys;
    this.policy = policy;
    this.audit = audit;
    hashing = scheduler.lane("login", Math.max(1, NodeRuntime.CORES / 4), MAX_WAITING_PASSWORDS);
  }

  /** Never blocks. A refusal is {@link ErrorCode#ACCESS_DENIED}. */
  public CompletableFuture<Identity> identify(Caller caller) {
    try {
      if (caller.principal().isPresent()) {
        return CompletableFuture.completedFuture(byPrincipal(caller, caller.principal().get()));
      }
      return caller.authorization().isPresent()
          ? bySecret(caller, caller.authorization().get())
          : CompletableFuture.completedFuture(byCertificate(caller));
    } catch (BasaltException | RejectedExecutionException e) {
      return CompletableFuture.failedFuture(BasaltException.from(e));
    }
  }

  /** Records where a user has opened a lasting connection from. */
  public void noteConnection(Identity identity, SocketAddress address) {
    if (!identity.user().equals(NODE)) {
      audit.noteSoon(identity.user(), "log in from " + address, AuditLog.Outcome.DONE, "");
    }
  }

  public void noteRefusal(String user, SocketAddress address, String reason) {
    audit.noteSoon(user, "log in from " + address, AuditLog.Outcome.DENIED, reason);
  }

  /** Records a refusal, and returns it. */
  public BasaltException refuse(String user, SocketAddress address, String reason) {
    noteRefusal(user, address, reason);
    return ErrorCode.ACCESS_DENIED.exception("%s", reason);
  }

  private Identity byPrincipal(Caller caller, String principal) {
    Kerberos kerberos = keys.kerberos().orElseThrow();
    String user = kerberos.userOf(principal);
    if (!caller.claimedUser().isEmpty() && !kerberos.userOf(caller.claimedUser()).equals(user)) {
      throw refuse(
          user,
          caller.address(),
          "Basalt has no proxy users: " + principal + " can act only as itself.");
    }
    return named(user, caller);
  }

  private Identity byCertificate(Caller caller) {
    if (caller.certificates().isEmpty()) {
      throw refuse(
          "",
          caller.address(),
          "This server needs a certificate, a Kerberos ticket, a password or a token.");
    }
    String name = Tls.commonName(caller.certificates().get(0)).orElse("");
    return keys.nodeNames().contains(name) ? new Identity(NODE, () -> true) : named(name, caller);
  }

  private Identity named(String user, Caller caller) {
    if (!Account.isLegalName(user)) {
      throw refuse(
          "", caller.address(), "'" + Bytes.of(user).brief() + "' is not a legal name of a user.");
    }
    return new Identity(user, () -> true);
  }

  private CompletableFuture<Identity> bySecret(Caller caller, String header) {
    String[] words =
        header.length() > MAX_HEADER_LENGTH ? new String[0] : header.strip().split(" +", 2);
    if (words.length == 2 && words[0].equalsIgnoreCase("Bearer")) {
      String hash = Secrets.hashToken(words[1]);
      Account account = accounts().byToken().get(hash);
      if (account != null) {
        return CompletableFuture.completedFuture(
            new Identity(account.name(), () -> accounts().byToken().containsKey(hash)));
      }
    } else if (words.length == 2 && words[0].equalsIgnoreCase("Basic")) {
      String[] pair = decode(words[1]).split(":", 2);
      if (pair.length == 2 && !pair[1].isEmpty()) {
        return byPassword(caller, pair[0], pair[1]);
      }
    }
    throw refuse("", caller.address(), WRONG);
  }

  private static String decode(String base64) {
    try {
      return new String(Base64.getDecoder().decode(base64), UTF_8);
    } catch (IllegalArgumentException e) {
      return "";
    }
  }

  private CompletableFuture<Identity> byPassword(Caller caller, String user, String password) {
    String hash = passwordHashOf(user);
    String proof = Secrets.hashToken(pepper + hash + ":" + password);
    Identity identity = new Identity(user, () -> passwordHashOf(user).equals(hash));
    if (provenPasswords.contains(proof)) {
      return CompletableFuture.completedFuture(identity);
    }
    return CompletableFuture.supplyAsync(
        () -> {
          if (!provenPasswords.contains(proof) && !Secrets.isPassword(password, hash)) {
            // What is not a user's name may be a password in the wrong field.
            throw refuse(hash.isEmpty() ? "" : user, caller.address(), WRONG);
          }
          if (provenPasswords.size() >= MAX_REMEMBERED) {
            provenPasswords.clear();
          }
          provenPasswords.add(proof);
          return identity;
        },
        hashing);
  }

  private String passwordHashOf(String user) {
    Account account = accounts().byName().get(user);
    return account == null ? "" : account.passwordHash();
  }

  @SuppressWarnings("ReferenceEquality") // A node keeps one object for as long as the policy holds.
  private Accounts accounts() {
    Policy current = policy.get();
    Accounts known = accounts;
    if (known.source() != current) {
      known = Accounts.of(current);
      accounts = known;
    }
    return known;
  }

  @Override
  public void close() {
    hashing.close();
  }
}

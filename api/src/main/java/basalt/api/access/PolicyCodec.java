package basalt.api.access;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Policies and their changes as bytes, in the catalog and on the wire. A text or byte string has a
 * length of four bytes, a list a count, and enum constants go by name.
 *
 * <pre>
 * policy  = [grant] [quota] [account]
 * grant   = holder scope lettersOfActions
 * quota   = user scope kind limit period
 * account = name passwordHash tokenHash [group]
 * scope   = namespace table family qualifier
 * </pre>
 */
public final class PolicyCodec {
  private static final int MAX_CHANGE_BYTES = 64 << 10;

  private PolicyCodec() {}

  public static Bytes encode(Policy policy) {
    Out out = new Out();
    out.list(policy.grants(), out::grant);
    out.list(policy.quotas(), out::quota);
    out.list(
        policy.accounts(),
        account ->
            out.text(account.name())
                .text(account.passwordHash())
                .text(account.tokenHash())
                .list(account.groups(), out::text));
    return out.done();
  }

  public static Policy decodePolicy(Bytes encoded) {
    return decode(
        encoded,
        in ->
            new Policy(
                in.list(in::grant),
                in.list(in::quota),
                in.list(() -> new Account(in.text(), in.text(), in.text(), in.list(in::text)))));
  }

  public static Bytes encode(Scope scope) {
    return new Out().scope(scope).done();
  }

  public static Scope decodeScope(Bytes encoded) {
    return decode(encoded, In::scope);
  }

  public static Bytes encode(PolicyChange change) {
    Out out = new Out();
    if (change instanceof PolicyChange.Give give) {
      out.text(give.adds() ? "add" : "give").grant(give.grant());
    } else if (change instanceof PolicyChange.Revoke revoke) {
      out.text("revoke").grant(revoke.grant());
    } else if (change instanceof PolicyChange.Limit limit) {
      out.text("limit").quota(limit.quota());
    } else if (change instanceof PolicyChange.Unlimit unlimit) {
      out.text("unlimit")
          .text(unlimit.user())
          .scope(unlimit.scope())
          .list(unlimit.kinds(), kind -> out.text(kind.name()));
    } else if (change instanceof PolicyChange.SetPassword password) {
      out.text("password").text(password.user()).text(password.hash());
    } else if (change instanceof PolicyChange.SetToken token) {
      out.text("token").text(token.user()).text(token.hash());
    } else if (change instanceof PolicyChange.SetGroups groups) {
      out.text("groups").text(groups.user()).list(groups.groups(), out::text);
    } else {
      out.text("drop").text(((PolicyChange.DropUser) change).user());
    }
    return out.done();
  }

  public static PolicyChange decodeChange(Bytes encoded) {
    if (encoded.length() > MAX_CHANGE_BYTES) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A change of access may take %d bytes.", MAX_CHANGE_BYTES);
    }
    return decode(
        encoded,
        in ->
            switch (in.text()) {
              case "add" -> new PolicyChange.Give(in.grant(), true);
              case "give" -> new PolicyChange.Give(in.grant(), false);
              case "revoke" -> new PolicyChange.Revoke(in.grant());
              case "limit" -> new PolicyChange.Limit(in.quota());
              case "unlimit" ->
                  new PolicyChange.Unlimit(
                      in.text(),
                      in.scope(),
                      Set.copyOf(in.list(() -> Quota.Kind.valueOf(in.text()))));
              case "password" -> new PolicyChange.SetPassword(in.text(), in.text());
              case "token" -> new PolicyChange.SetToken(in.text(), in.text());
              case "groups" -> new PolicyChange.SetGroups(in.text(), in.list(in::text));
              case "drop" -> new PolicyChange.DropUser(in.text());
              default -> throw new IllegalArgumentException();
            });
  }

  private static <T> T decode(Bytes encoded, Function<In, T> reader) {
    try {
      return reader.apply(new In(ByteBuffer.wrap(encoded.array())));
    } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception("A message about access is malformed.");
    }
  }

  private static final class Out {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    private void count(int count) {
      bytes.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(count).array());
    }

    Out bytes(Bytes value) {
      count(value.length());
      bytes.writeBytes(value.array());
      return this;
    }

    Out text(String text) {
      return bytes(Bytes.of(text));
    }

    <T> void list(Collection<T> items, Consumer<T> writer) {
      count(items.size());
      items.forEach(writer);
    }

    Out scope(Scope scope) {
      return text(scope.namespace())
          .text(scope.table())
          .bytes(scope.family())
          .bytes(scope.qualifier());
    }

    void grant(Grant grant) {
      text(grant.holder()).scope(grant.scope()).text(Action.letters(grant.actions()));
    }

    void quota(Quota quota) {
      text(quota.user())
          .scope(quota.scope())
          .text(quota.kind().name())
          .text(Long.toString(quota.limit()))
          .text(quota.period().name());
    }

    Bytes done() {
      return Bytes.wrap(bytes.toByteArray());
    }
  }

  private record In(ByteBuffer buffer) {
    private int count() {
      return Objects.checkIndex(buffer.getInt(), buffer.remaining() + 1);
    }

    Bytes bytes() {
      byte[] value = new byte[count()];
      buffer.get(value);
      return Bytes.wrap(value);
    }

    String text() {
      return bytes().toText();
    }

    <T> List<T> list(Supplier<T> reader) {
      return Stream.generate(reader).limit(count()).toList();
    }

    Scope scope() {
      return new Scope(text(), text(), bytes(), bytes());
    }

    Grant grant() {
      return new Grant(text(), scope(), Action.parse(text()));
    }

    Quota quota() {
      return new Quota(
          text(),
          scope(),
          Quota.Kind.valueOf(text()),
          Long.parseLong(text()),
          TimeUnit.valueOf(text()));
    }
  }
}

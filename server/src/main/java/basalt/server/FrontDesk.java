package basalt.server;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.access.Account;
import basalt.server.security.Logins;
import basalt.server.security.NodeKeys;
import basalt.wire.rpc.Kerberos;
import basalt.wire.rpc.Reception;
import basalt.wire.rpc.Service;
import java.net.SocketAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;

/** Lets callers in on all of a node's ports, each to their own {@link UserView}. */
final class FrontDesk implements Reception {
  /** Past this, the views of those who have been away longest are made again when needed. */
  private static final int MAX_USERS = 2048;

  /** Who the HTTP and Thrift ports act as when nobody is authenticated. */
  private static final String ANONYMOUS = "anonymous";

  private record Room(UserView view, Map<String, Service> services) {}

  private final NodeKeys keys;
  private final Optional<Logins> logins;
  private final UserViews views;
  private final Function<UserView, List<Service>> servicesOf;
  private final Map<String, Room> rooms = new LinkedHashMap<>(16, 0.75f, true);

  /** With no logins, each caller is who they say. */
  FrontDesk(
      NodeKeys keys,
      Optional<Logins> logins,
      UserViews views,
      Function<UserView, List<Service>> servicesOf) {
    this.keys = keys;
    this.logins = logins;
    this.views = views;
    this.servicesOf = servicesOf;
  }

  private synchronized Room roomOf(String user) {
    Room room =
        rooms.computeIfAbsent(
            user,
            absent -> {
              UserView view = views.of(user);
              return new Room(
                  view,
                  servicesOf.apply(view).stream()
                      .collect(Collectors.toUnmodifiableMap(Service::name, service -> service)));
            });
    if (rooms.size() > MAX_USERS) {
      rooms.remove(rooms.keySet().iterator().next());
    }
    return room;
  }

  @Override
  public Optional<SSLContext> tls() {
    return keys.tls();
  }

  @Override
  public Optional<Kerberos> kerberos() {
    return keys.kerberos();
  }

  @Override
  public CompletableFuture<Guest> admit(Caller caller) {
    if (logins.isEmpty()) {
      String claimed = caller.claimedUser();
      String user =
          claimed.equals(Logins.NODE) || Account.isLegalName(claimed) ? claimed : ANONYMOUS;
      return CompletableFuture.completedFuture(
          new Visitor(new Logins.Identity(user, () -> true), caller.address()));
    }
    return logins
        .get()
        .identify(caller)
        .thenApply(
            identity -> {
              logins.get().noteConnection(identity, caller.address());
              return new Visitor(identity, caller.address());
            });
  }

  /**
   * Returns the database that acts as a caller of the HTTP or Thrift port, or none. It may block.
   */
  Optional<Database> databaseFor(Caller caller) {
    try {
      String user =
          logins
              .map(known -> BasaltException.await(known.identify(caller)).user())
              .orElse(ANONYMOUS);
      return Optional.of(roomOf(user).view().database().get());
    } catch (BasaltException e) {
      if (e.code() != ErrorCode.ACCESS_DENIED) {
        throw e;
      }
      return Optional.empty();
    }
  }

  @Override
  public void handshakeFailed(SocketAddress address, String reason) {
    logins.ifPresent(known -> known.noteRefusal("", address, reason));
  }

  private final class Visitor implements Guest {
    private final Logins.Identity identity;
    private final SocketAddress address;

    Visitor(Logins.Identity identity, SocketAddress address) {
      this.identity = identity;
      this.address = address;
    }

    @Override
    public Map<String, Service> services() {
      return roomOf(identity.user()).services();
    }

    @Override
    public Map<String, Service> servicesFor(String user) {
      if (logins.isPresent() && !identity.user().equals(Logins.NODE)) {
        throw logins
            .get()
            .refuse(identity.user(), address, "Only a node may act for another user.");
      }
      Account.checkName(user);
      return roomOf(user).services();
    }

    @Override
    public boolean isStillWelcome() {
      return identity.isCurrent().getAsBoolean();
    }
  }
}

package basalt.server;

import static basalt.server.SampleRequests.TABLE;
import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Nonce;
import basalt.api.RegionInfo;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Shard;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.WriteBuffer;
import basalt.api.access.AccessControl;
import basalt.api.access.Action;
import basalt.api.access.Grant;
import basalt.api.access.PolicyChange;
import basalt.api.access.Scope;
import basalt.api.admin.Admin;
import basalt.api.admin.Namespace;
import basalt.api.admin.Snapshot;
import basalt.api.admin.Switch;
import basalt.api.admin.TableStatus;
import basalt.api.index.EntryPage;
import basalt.api.index.IndexDefinition;
import basalt.api.index.IndexScan;
import basalt.api.replication.Peer;
import basalt.api.replication.Replication;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.runtime.Clock;
import basalt.runtime.NodeRuntime;
import basalt.server.EntryRules.Role;
import basalt.server.security.AuditLog;
import basalt.server.security.Logins;
import basalt.storage.bulk.HfileOrder;
import basalt.storage.bulk.SalvageSteps;
import basalt.storage.bulk.SnapshotImage;
import basalt.storage.hfile.SnapshotRegion;
import basalt.storage.io.DiskUser;
import basalt.storage.io.Encoder;
import basalt.wire.Errors;
import basalt.wire.client.ClientRuntime;
import basalt.wire.client.Response;
import basalt.wire.client.RpcClient;
import basalt.wire.request.Deadline;
import basalt.wire.rpc.CallerAdmission;
import basalt.wire.rpc.Service;
import basalt.wire.security.Login;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.Empty;
import org.apache.hbase.thirdparty.com.google.protobuf.UnknownFieldSet;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tries every way in with every role, against {@link EntryRules}. The ways are found by asking the
 * server and by reflection, so a new one fails here until it has a rule.
 */
class EntryPointTest {
  /** Answers are searched for it, so it must not be hex digits, which a random id may hold. */
  private static final Bytes ROW = Bytes.of("amy");

  private static final Mutation PUT =
      Mutation.put(ROW).value("f", "hidden", Bytes.of("hush")).build();
  private static final Map<Role, Login> LOGINS = new EnumMap<>(Role.class);

  private static SecuredServer secured;
  private static Admin inside;
  private static String wholeState = "";

  private final SoftAssertions softly = new SoftAssertions();

  private interface Attempt {
    Object by(Role role) throws Exception;
  }

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    secured = new SecuredServer(folder);
    inside = secured.server.database().admin();
    inside.createNamespace(Namespace.of(TABLE.namespace()));
    Stream.of(Role.values()).forEach(role -> LOGINS.put(role, secured.loginAs(role.user())));
    restore();
  }

  @AfterAll
  static void stop() {
    secured.close();
  }

  @AfterEach
  void report() {
    softly.assertAll();
  }

  @Test
  void adminCallsInProcess() {
    Map<Role, Admin> admins = byRole(login -> secured.inProcess(login).admin());
    List<Method> methods = methodsOf(Admin.class, AccessControl.class, Replication.class);
    assertThat(methods.stream().map(Method::getName).distinct())
        .containsExactlyInAnyOrderElementsOf(EntryRules.ADMIN.keySet());
    for (Method method : methods) {
      check(
          method.toString(),
          EntryRules.ADMIN.get(method.getName()),
          role ->
              call(
                  method,
                  method.getDeclaringClass() == Admin.class
                      ? admins.get(role)
                      : method.getDeclaringClass() == Replication.class
                          ? admins.get(role).replication()
                          : admins.get(role).access()));
    }
  }

  @Test
  void readsAndWritesInProcessAndOverTheNetwork() {
    List<Method> methods = methodsOf(Table.class);
    assertThat(methods.stream().map(EntryPointTest::ruleName).distinct())
        .containsExactlyInAnyOrderElementsOf(EntryRules.DATA.keySet());
    for (Map<Role, Database> databases :
        List.of(byRole(secured::inProcess), byRole(secured::connect))) {
      for (Method method : methods) {
        check(
            method.toString(),
            EntryRules.DATA.get(ruleName(method)),
            role -> call(method, databases.get(role).table(TABLE)));
      }
    }
  }

  @Test
  void builtInEndpoints() {
    Map<Role, Database> databases = byRole(secured::connect);
    EntryRules.ENDPOINTS.forEach(
        (name, allowed) ->
            check(
                name,
                allowed,
                role -> {
                  Bytes request =
                      switch (name) {
                        case "BasaltIndex.Read" ->
                            new EntryPage.Request(
                                    IndexDefinition.of(schema()).get(0).id(),
                                    KeyRange.ALL,
                                    false,
                                    9,
                                    0)
                                .encode();
                        case "MultiRowMutationService" ->
                            Bytes.wrap(
                                UnknownFieldSet.newBuilder()
                                    .mergeLengthDelimitedField(
                                        1,
                                        ClientProtos.MutateRequest.parseFrom(
                                                requests().of("Mutate").toByteString())
                                            .getMutation()
                                            .toByteString())
                                    .build()
                                    .toByteArray());

                        case "BasaltBulkLoad.Abort", "BasaltBulkLoad.Read" -> Bytes.of(1L);
                        case "BasaltBulkLoad.Open" ->
                            Encoder.encode(
                                out -> {
                                  out.putLong(1);
                                  SnapshotRegion none =
                                      new SnapshotRegion(List.of(), List.of(), Map.of());
                                  new HfileOrder("/", none, DiskUser.Token.NONE).write(out);
                                });

                        default -> Bytes.EMPTY;
                      };
                  String[] parts =
                      (name + (name.startsWith("Multi") ? ".MutateRows" : ".GetRowNum"))
                          .split("\\.", -1);
                  return databases
                      .get(role)
                      .table(
                          List.of(SnapshotImage.SERVICE, SalvageSteps.SERVICE).contains(name)
                              ? TableName.META
                              : TABLE)
                      .invoke(ROW, parts[0], parts[1], request);
                }));
  }

  @Test
  void rpcMethods() {
    Collection<Service> services =
        secured
            .server
            .served()
            .reception()
            .admit(
                new CallerAdmission.Caller(
                    "",
                    Optional.empty(),
                    Optional.empty(),
                    LOGINS.get(Role.ROOT).authorization(),
                    List.of(),
                    new InetSocketAddress(0)))
            .join()
            .services()
            .values();
    assertThat(services.stream().flatMap(service -> service.methods().stream()).distinct())
        .containsExactlyInAnyOrderElementsOf(EntryRules.RPC.keySet());
    Map<Role, RpcClient> clients = byRole(login -> new RpcClient(ClientRuntime.remote(), login));
    try (RpcClient unknown = new RpcClient(ClientRuntime.remote(), SecuredServer.login())) {
      for (Service service : services) {
        for (String method : service.methods()) {
          SecuredServer.assertDenied(() -> send(unknown, service, method));
          SecuredServer.assertDenied(
              () -> send(clients.get(Role.GLOBAL_ADMIN).actingFor("root"), service, method));
          check(
              method, EntryRules.RPC.get(method), role -> send(clients.get(role), service, method));
        }
      }
    } finally {
      clients.values().forEach(RpcClient::close);
    }
  }

  @Test
  void onlyNodesCallNodes() {
    UserViews views =
        new UserViews(
            secured.server.served().node(),
            "",
            Optional.empty(),
            Optional.of(openAudit()),
            Set.of("root"));
    Map<String, UnaryOperator<Bytes>> methods = views.of("root").peerMethods();
    assertThat(methods.keySet())
        .isEqualTo(views.of(Logins.NODE).peerMethods().keySet())
        .isNotEmpty();
    methods.values().forEach(method -> SecuredServer.assertDenied(() -> method.apply(Bytes.EMPTY)));
  }

  private static AuditLog openAudit() {
    try (AuditLog log =
        AuditLog.open(
            NodeRuntime.system(), SecuredServer.AUTHORITY.folder().resolve("audit.log"))) {
      return log;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Only a denial counts as one. What passes must not show what the role may not know. */
  private void check(String entry, Set<Role> allowed, Attempt attempt) {
    Set<Role> passed = EnumSet.noneOf(Role.class);
    for (Role role : Role.values()) {
      String answer;
      try {
        answer = textOf(attempt.by(role));
        passed.add(role);
      } catch (Exception e) {
        BasaltException failure =
            BasaltException.from(e instanceof InvocationTargetException ? e.getCause() : e);
        softly
            .assertThat(failure.code())
            .as("%s by %s: %s", entry, role, failure)
            .isNotEqualTo(ErrorCode.INTERNAL);
        // It may repeat what the caller named.
        answer = failure.getMessage().replace(TABLE.toString(), "").replace("amy", "");
        if (failure.code() != ErrorCode.ACCESS_DENIED) {
          passed.add(role);
        }
      }
      if (role == Role.NOBODY || role == Role.STRANGER) {
        softly
            .assertThat(answer)
            .as("%s by %s", entry, role)
            .doesNotContain("ledger", "boundary", "amy");
      }
      if (role != Role.READER && role != Role.ROOT) {
        softly.assertThat(answer).as("%s by %s", entry, role).doesNotContain("hush");
      }
      if (!passed.contains(role)) {
        softly.assertThat(state()).as("after %s by %s", entry, role).isEqualTo(wholeState);
      }
      restore();
    }
    softly.assertThat(passed).as(entry).containsExactlyInAnyOrderElementsOf(allowed);
  }

  private static String textOf(Object answer) {
    if (answer instanceof CompletableFuture<?> future) {
      return textOf(future.join());
    } else if (answer instanceof List<?> list) {
      return list.stream().map(EntryPointTest::textOf).toList().toString();
    } else if (answer instanceof RowScanner scanner) {
      return scanner.stream().toList().toString();
    } else if (answer instanceof WriteBuffer buffer) {
      try (buffer) {
        buffer.add(Write.of(PUT));
      }
    }
    return answer instanceof Table
            || answer instanceof TableName
            || answer instanceof AccessControl
            || answer instanceof Replication
        ? ""
        : String.valueOf(answer);
  }

  private static Object send(RpcClient client, Service service, String method) throws IOException {
    Response<Empty> response =
        BasaltException.await(
            client.call(
                secured.server.name().address(),
                service.name(),
                method,
                requests().of(service.name(), method),
                SampleRequests.cellsOf(method),
                Empty.parser(),
                Deadline.after(Clock.SYSTEM, Duration.ofMinutes(1))));
    if (method.equals("Multi")) {
      ClientProtos.ResultOrException outcome =
          ClientProtos.MultiResponse.parseFrom(response.message().toByteString())
              .getRegionActionResult(0)
              .getResultOrException(0);
      if (outcome.hasException()) {
        throw Errors.from(outcome.getException());
      }
    }
    return response.message().toByteString().toStringUtf8() + response.cells().toList();
  }

  private static <T> Map<Role, T> byRole(Function<Login, T> maker) {
    return Stream.of(Role.values())
        .collect(Collectors.toMap(role -> role, role -> maker.apply(LOGINS.get(role))));
  }

  private static List<Method> methodsOf(Class<?>... types) {
    return Stream.of(types)
        .flatMap(type -> Stream.of(type.getMethods()))
        .filter(method -> !Modifier.isStatic(method.getModifiers()))
        .toList();
  }

  private static String ruleName(Method method) {
    return method.getName()
        + (List.of(method.getParameterTypes()).contains(IndexScan.class) ? "(IndexScan)" : "");
  }

  private static Object call(Method method, Object target) throws ReflectiveOperationException {
    return method.invoke(
        target,
        Stream.of(method.getGenericParameterTypes())
            .map(type -> argument(method.getName(), type))
            .toArray());
  }

  private static Object argument(String method, Type type) {
    return switch (type.getTypeName().replaceAll("\\b[a-z]+\\.", "")) {
      case "String" ->
          method.contains("amespace")
              ? TABLE.namespace()
              : method.contains("Index") ? SampleRequests.INDEX.name() : "before";
      case "boolean" -> true;
      case "int" -> 1;
      case "long" -> 1L;
      case "Bytes" -> method.equals("findRegion") ? Bytes.of(region().encodedName()) : ROW;
      case "Duration" -> Duration.ofMinutes(1);
      case "Namespace" -> Namespace.of(TABLE.namespace());
      case "TableName" -> TABLE;
      case "TableSchema" -> schema();
      case "FamilySchema" -> schema().families().get(0);
      case "UnaryOperator<TableSchema>" -> UnaryOperator.identity();
      case "IndexSchema" -> SampleRequests.INDEX;
      case "RegionInfo" -> region();
      case "List<RegionInfo>" -> List.of(region());
      case "ServerName" -> secured.server.name();
      case "List<Bytes>", "List<ServerName>" -> List.of();
      case "Optional<Bytes>", "Optional<ServerName>" -> Optional.empty();
      case "Snapshot" -> Snapshot.of("before", TABLE);
      case "Peer" -> Peer.of("before", "nowhere");
      case "Switch" -> Switch.BALANCER;
      case "PolicyChange" -> new PolicyChange.Revoke(SampleRequests.GRANT);
      case "Scope" -> Scope.of(TABLE);
      case "Grant" -> SampleRequests.GRANT;
      case "Get" -> Get.of(ROW);
      case "List<Get>" -> List.of(Get.of(ROW));
      case "Write" -> Write.of(PUT);
      case "List<Write>" -> List.of(Write.of(PUT));
      case "List<Nonce>" -> List.of(Nonce.NONE);
      case "Mutation$Builder" -> Mutation.put(ROW).value("f", "hidden", Bytes.of("hush"));
      case "Scan" -> Scan.ALL;
      case "IndexScan" ->
          IndexScan.of(SampleRequests.INDEX.name())
              .select(Selection.builder().column("f", "open").build());
      case "List<IndexScan>" -> List.of(argument(method, IndexScan.class));
      case "KeyRange" -> KeyRange.ALL;
      case "ChangePosition" -> secured.root.table(TABLE).changePosition();
      case "Shard" -> new Shard(0, KeyRange.ALL);
      default -> throw new AssertionError("Add a sample of " + type);
    };
  }

  private static TableSchema schema() {
    return inside.table(TABLE).schema();
  }

  private static RegionInfo region() {
    return inside.regions(TABLE).get(0).region();
  }

  private static SampleRequests requests() {
    return new SampleRequests(schema(), region());
  }

  private static String state() {
    return List.of(
            inside.tables(),
            inside.snapshots(),
            inside.access().grants(Scope.GLOBAL),
            inside.findTable(TABLE).map(table -> inside.regions(TABLE)))
        .toString();
  }

  /** Builds the table again if a call has changed it. */
  private static void restore() {
    if (state().equals(wholeState)) {
      return;
    }
    inside.snapshots().forEach(snapshot -> inside.deleteSnapshot(snapshot.name()));
    inside
        .findTable(TABLE)
        .filter(TableStatus::enabled)
        .ifPresent(table -> inside.disableTable(TABLE));
    inside.findTable(TABLE).ifPresent(table -> inside.deleteTable(TABLE));
    inside.createTable(
        IndexDefinition.replaceAll(
            TableSchema.of(TABLE.toString(), FamilySchema.of("f"))
                .with("hbase.store.file-tracker.impl", "DEFAULT")
                .with("CHANGE_RETENTION", "3600"),
            List.of(new IndexDefinition(0, SampleRequests.INDEX, null))),
        List.of(Bytes.of("boundary")));
    inside.takeSnapshot(
        new Snapshot("before", TABLE, Snapshot.Kind.SKIPFLUSH, 0, 0, Role.TABLE_ADMIN.user()));
    secured
        .server
        .database()
        .table(TABLE)
        .write(Write.of(PUT, Mutation.put(ROW).value("f", "open", Bytes.of("hello")).build()));
    for (Role role : Role.values()) {
      if (!role.letters.isEmpty()) {
        inside
            .access()
            .change(
                new PolicyChange.Give(
                    new Grant(role.user(), role.scope, Action.parse(role.letters)), false));
      }
    }
    wholeState = state();
  }
}

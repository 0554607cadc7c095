package basalt.wire.admin;

import basalt.api.ErrorCode;
import basalt.api.Table;
import basalt.api.access.AccessControl;
import basalt.api.access.Action;
import basalt.api.access.Grant;
import basalt.api.access.PolicyChange;
import basalt.api.access.Scope;
import basalt.api.admin.Namespace;
import basalt.wire.Protos;
import basalt.wire.rpc.MessageService;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AccessControlProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AccessControlProtos.Permission;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AccessControlProtos.UserPermission;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;

/** The methods of MasterService behind HBase's {@code AccessControlClient}. */
record AccessCalls(AccessControl access) {
  void register(MessageService service) {
    service.on(
        "Grant",
        AccessControlProtos.GrantRequest.parser(),
        request -> {
          enforced()
              .change(
                  new PolicyChange.Give(
                      decode(request.getUserPermission()), request.getMergeExistingPermissions()));
          return AccessControlProtos.GrantResponse.getDefaultInstance();
        });
    service.on(
        "Revoke",
        AccessControlProtos.RevokeRequest.parser(),
        request -> {
          enforced().change(new PolicyChange.Revoke(decode(request.getUserPermission())));
          return AccessControlProtos.RevokeResponse.getDefaultInstance();
        });
    service.on(
        "GetUserPermissions", AccessControlProtos.GetUserPermissionsRequest.parser(), this::list);
    service.on(
        "HasUserPermissions", AccessControlProtos.HasUserPermissionsRequest.parser(), this::test);
  }

  /** Returns the access control, and refuses if grants would mean nothing. */
  AccessControl enforced() {
    if (access.user().isEmpty()) {
      throw ErrorCode.UNSUPPORTED.exception(
          "Grants and accounts need a server with authentication, and this one lets everybody do"
              + " everything. See docs/security.md.");
    }
    return access;
  }

  private Message list(AccessControlProtos.GetUserPermissionsRequest request) {
    Scope scope =
        switch (request.getType()) {
          case Global -> Scope.GLOBAL;
          case Namespace -> Scope.ofNamespace(request.getNamespaceName().toStringUtf8());
          case Table ->
              Scope.of(
                  SchemaMessages.decode(request.getTableName()),
                  Protos.bytes(request.getColumnFamily()),
                  Protos.bytes(request.getColumnQualifier()));
        };
    String user = request.getUserName().toStringUtf8();
    return AccessControlProtos.GetUserPermissionsResponse.newBuilder()
        .addAllUserPermission(
            enforced().grants(scope).stream()
                .filter(grant -> scope.tableName().isPresent() || grant.scope().equals(scope))
                .filter(grant -> user.isEmpty() || grant.holder().equals(user))
                .map(AccessCalls::encode)
                .toList())
        .build();
  }

  private Message test(AccessControlProtos.HasUserPermissionsRequest request) {
    String caller = enforced().user().orElseThrow();
    String user = request.hasUserName() ? request.getUserName().toStringUtf8() : caller;
    return AccessControlProtos.HasUserPermissionsResponse.newBuilder()
        .addAllHasUserPermission(
            request.getPermissionList().stream()
                .map(one -> access.holds(decode(user, one)))
                .toList())
        .build();
  }

  private static Grant decode(UserPermission message) {
    return decode(message.getUser().toStringUtf8(), message.getPermission());
  }

  private static Grant decode(String holder, Permission message) {
    AccessControlProtos.NamespacePermission namespace = message.getNamespacePermission();
    AccessControlProtos.TablePermission table = message.getTablePermission();
    return switch (message.getType()) {
      case Global ->
          new Grant(holder, Scope.GLOBAL, decode(message.getGlobalPermission().getActionList()));
      case Namespace ->
          new Grant(
              holder,
              Scope.ofNamespace(namespace.getNamespaceName().toStringUtf8()),
              decode(namespace.getActionList()));
      case Table ->
          new Grant(
              holder,
              Scope.of(
                  SchemaMessages.decode(table.getTableName()),
                  Protos.bytes(table.getFamily()),
                  Protos.bytes(table.getQualifier())),
              decode(table.getActionList()));
    };
  }

  private static Set<Action> decode(List<Permission.Action> actions) {
    return actions.stream()
        .map(action -> Action.valueOf(action.name()))
        .collect(Collectors.toSet());
  }

  private static UserPermission encode(Grant grant) {
    List<Permission.Action> actions =
        grant.actions().stream()
            .sorted()
            .map(action -> Permission.Action.valueOf(action.name()))
            .toList();
    Scope scope = grant.scope();
    Permission.Builder message = Permission.newBuilder();
    if (scope.equals(Scope.GLOBAL)) {
      message.setType(Permission.Type.Global).getGlobalPermissionBuilder().addAllAction(actions);
    } else if (scope.tableName().isEmpty()) {
      message
          .setType(Permission.Type.Namespace)
          .getNamespacePermissionBuilder()
          .setNamespaceName(ByteString.copyFromUtf8(scope.namespace()))
          .addAllAction(actions);
    } else {
      AccessControlProtos.TablePermission.Builder table =
          message
              .setType(Permission.Type.Table)
              .getTablePermissionBuilder()
              .setTableName(SchemaMessages.encode(scope.tableName().orElseThrow()))
              .addAllAction(actions);
      if (!scope.family().isEmpty()) {
        table.setFamily(Protos.byteString(scope.family()));
      }
      if (!scope.qualifier().isEmpty()) {
        table.setQualifier(Protos.byteString(scope.qualifier()));
      }
    }
    return UserPermission.newBuilder()
        .setUser(ByteString.copyFromUtf8(grant.holder()))
        .setPermission(message)
        .build();
  }
}

package basalt.wire.admin;

import basalt.api.admin.Admin;
import basalt.api.admin.Namespace;
import basalt.wire.rpc.MessageService;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.CreateNamespaceRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.CreateNamespaceResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.DeleteNamespaceRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.DeleteNamespaceResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.GetNamespaceDescriptorRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.GetNamespaceDescriptorResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.ListNamespaceDescriptorsRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.ListNamespaceDescriptorsResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.ListNamespacesRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.ListNamespacesResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.ModifyNamespaceRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.ModifyNamespaceResponse;

/** The methods of MasterService that concern namespaces. */
record NamespaceCalls(Admin admin, Procedures procedures) {
  void register(MessageService service) {
    procedures.add(
        service,
        "CreateNamespace",
        CreateNamespaceRequest.parser(),
        CreateNamespaceResponse.getDefaultInstance(),
        request -> admin.createNamespace(SchemaMessages.decode(request.getNamespaceDescriptor())));
    procedures.add(
        service,
        "ModifyNamespace",
        ModifyNamespaceRequest.parser(),
        ModifyNamespaceResponse.getDefaultInstance(),
        request -> admin.modifyNamespace(SchemaMessages.decode(request.getNamespaceDescriptor())));
    procedures.add(
        service,
        "DeleteNamespace",
        DeleteNamespaceRequest.parser(),
        DeleteNamespaceResponse.getDefaultInstance(),
        request -> admin.deleteNamespace(request.getNamespaceName()));
    service.on(
        "GetNamespaceDescriptor",
        GetNamespaceDescriptorRequest.parser(),
        request ->
            GetNamespaceDescriptorResponse.newBuilder()
                .setNamespaceDescriptor(
                    SchemaMessages.encode(admin.namespace(request.getNamespaceName())))
                .build());
    service.on(
        "ListNamespaces",
        ListNamespacesRequest.parser(),
        request ->
            ListNamespacesResponse.newBuilder()
                .addAllNamespaceName(admin.namespaces().stream().map(Namespace::name).toList())
                .build());
    service.on(
        "ListNamespaceDescriptors",
        ListNamespaceDescriptorsRequest.parser(),
        request ->
            ListNamespaceDescriptorsResponse.newBuilder()
                .addAllNamespaceDescriptor(
                    admin.namespaces().stream().map(SchemaMessages::encode).toList())
                .build());
  }
}

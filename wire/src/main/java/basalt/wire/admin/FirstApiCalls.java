package basalt.wire.admin;

import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.wire.Protos;
import basalt.wire.rpc.MessageService;
import basalt.wire.rpc.Messages;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;
import org.apache.hbase.thirdparty.com.google.protobuf.Empty;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.apache.hbase.thirdparty.com.google.protobuf.UnknownFieldSet;

/**
 * The methods that only clients of HBase 1 call. HBase 2 has no classes for their messages, so they
 * are read and written by field number.
 */
record FirstApiCalls(Admin local, Supplier<Admin> master, ClusterMembers members) {
  void register(MessageService masterService, MessageService node, MessageService registry) {
    on(masterService, "DispatchMergingRegions", this::merge);
    on(masterService, "IsRestoreSnapshotDone", request -> answer(1));
    on(masterService, "ListProcedures", request -> Empty.getDefaultInstance());
    on(node, "SplitRegion", this::split);
    on(registry, "GetTableState", this::hasState);
    on(registry, "GetNumLiveRS", request -> answer(members.nodes().size()));
  }

  private Message merge(UnknownFieldSet request) {
    local.merge(List.of(region(local, request, 1), region(local, request, 2)));
    return Empty.getDefaultInstance();
  }

  /** It comes to the region's node. */
  private Message split(UnknownFieldSet request) {
    Admin admin = master.get();
    admin.split(region(admin, request, 1), bytes(request, 2).map(Protos::bytes));
    return Empty.getDefaultInstance();
  }

  private Message hasState(UnknownFieldSet request) {
    TableName table = TableName.of(bytes(request, 1).orElse(ByteString.EMPTY).toStringUtf8());
    boolean asksIfEnabled = request.getField(2).getVarintList().contains(1L);
    return answer(local.table(table).enabled() == asksIfEnabled ? 1 : 0);
  }

  private static RegionInfo region(Admin admin, UnknownFieldSet request, int field) {
    try {
      return LocationMessages.resolve(
          admin,
          Messages.parse(
              HBaseProtos.RegionSpecifier.parser(), bytes(request, field).orElse(ByteString.EMPTY)),
          ErrorCode.REGION_NOT_FOUND);
    } catch (IOException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception("The request names no region: %s", e.getMessage());
    }
  }

  private static Optional<ByteString> bytes(UnknownFieldSet request, int field) {
    return request.getField(field).getLengthDelimitedList().stream().findFirst();
  }

  /** Returns a message whose one field, the first, is a number or a flag. */
  private static Message answer(int value) {
    return Empty.newBuilder()
        .setUnknownFields(UnknownFieldSet.newBuilder().mergeVarintField(1, value).build())
        .build();
  }

  private static void on(
      MessageService service, String method, Function<UnknownFieldSet, Message> handler) {
    service.on(method, Empty.parser(), request -> handler.apply(request.getUnknownFields()));
  }
}

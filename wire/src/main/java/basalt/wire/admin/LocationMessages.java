package basalt.wire.admin;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.admin.Admin;
import basalt.api.admin.ServerName;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;

/** Regions and servers, to and from messages. */
final class LocationMessages {
  private static final Bytes MAGIC = Bytes.of("PBUF");

  private LocationMessages() {}

  static RegionInfo decode(HBaseProtos.RegionInfo message) {
    return new RegionInfo(
        SchemaMessages.decode(message.getTableName()),
        new KeyRange(
            SchemaMessages.bytes(message.getStartKey()), SchemaMessages.bytes(message.getEndKey())),
        message.getRegionId());
  }

  static ServerName decode(HBaseProtos.ServerName message) {
    return new ServerName(message.getHostName(), message.getPort(), message.getStartCode());
  }

  static HBaseProtos.RegionInfo encode(RegionInfo region) {
    return HBaseProtos.RegionInfo.newBuilder()
        .setRegionId(region.id())
        .setTableName(SchemaMessages.encode(region.table()))
        .setStartKey(SchemaMessages.byteString(region.range().start()))
        .setEndKey(SchemaMessages.byteString(region.range().end()))
        .setOffline(false)
        .setSplit(false)
        .setReplicaId(0)
        .build();
  }

  static HBaseProtos.ServerName encode(ServerName server) {
    return HBaseProtos.ServerName.newBuilder()
        .setHostName(server.host())
        .setPort(server.port())
        .setStartCode(server.startCode())
        .build();
  }

  static HBaseProtos.TableState tableState(boolean enabled) {
    return HBaseProtos.TableState.newBuilder()
        .setState(
            enabled ? HBaseProtos.TableState.State.ENABLED : HBaseProtos.TableState.State.DISABLED)
        .build();
  }

  /** Returns the form that a message has in a znode or a cell. */
  static Bytes withMagic(Message message) {
    return MAGIC.concat(Bytes.wrap(message.toByteArray()));
  }

  /** Finds the region that a call names, or fails with the given code. */
  static RegionInfo resolve(Admin admin, HBaseProtos.RegionSpecifier specifier, ErrorCode missing) {
    Bytes name = SchemaMessages.bytes(specifier.getValue());
    return admin
        .findRegion(name)
        .orElseThrow(
            () ->
                missing.exception(
                    "Region %s does not exist. It may have split or merged.", name.brief()))
        .region();
  }
}

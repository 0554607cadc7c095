package basalt.wire.admin;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.Row;
import basalt.api.TableName;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.ServerName;
import java.util.Optional;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.InvalidProtocolBufferException;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.apache.hbase.thirdparty.com.google.protobuf.Parser;

/** Reads the rows that {@link MetaRows} writes, and those of HBase's own {@code hbase:meta}. */
public final class MetaReader {
  private MetaReader() {}

  /**
   * Returns nothing for a table's row, a split parent, a virtual region, or one that has never had
   * a server.
   */
  public static Optional<RegionLocation> toLocation(Row row) {
    return RegionInfo.isVirtual(row.key()) ? Optional.empty() : toAnyLocation(row);
  }

  /** The same, but also for a virtual region. */
  public static Optional<RegionLocation> toAnyLocation(Row row) {
    Optional<HBaseProtos.RegionInfo> info =
        column(row, "regioninfo")
            .map(value -> parse(HBaseProtos.RegionInfo.parser(), value, true))
            .filter(region -> !region.getSplit());
    return info.flatMap(
        region ->
            column(row, "server")
                .map(Bytes::toText)
                .filter(address -> address.contains(":"))
                .map(
                    address -> {
                      int colon = address.lastIndexOf(':');
                      ServerName server =
                          new ServerName(
                              address.substring(0, colon),
                              Integer.parseInt(address.substring(colon + 1)),
                              number(row, "serverstartcode"));
                      return new RegionLocation(
                          LocationMessages.decode(region),
                          server,
                          number(row, "seqnumDuringOpen"),
                          column(row, "state").map(Bytes::toText).orElse("OPEN").equals("OPEN"));
                    }));
  }

  /** Takes the row that is keyed by a table's name. Returns nothing if there is no such table. */
  public static Optional<Boolean> isEnabled(Row row) {
    return row.value("table", "state")
        .map(
            value ->
                parse(HBaseProtos.TableState.parser(), value, false).getState()
                    == HBaseProtos.TableState.State.ENABLED);
  }

  /** Takes the row that is keyed by a table's name. */
  public static int saltBuckets(Row row) {
    return (int) number(row, "buckets");
  }

  /** Returns the keys of the rows of a table's regions, in meta's own order. */
  public static KeyRange regionsOf(TableName table) {
    return new KeyRange(Bytes.of(table + ",,"), Bytes.of(table + " ,,"));
  }

  private static long number(Row row, String qualifier) {
    return column(row, qualifier).map(Bytes::toLong).orElse(0L);
  }

  private static Optional<Bytes> column(Row row, String qualifier) {
    return row.value("info", qualifier).or(() -> row.value("table", MetaRows.SALTED + qualifier));
  }

  private static <M extends Message> M parse(Parser<M> parser, Bytes value, boolean hasMagic) {
    try {
      return hasMagic
          ? LocationMessages.parseWithMagic(parser, value)
          : parser.parseFrom(value.array());
    } catch (InvalidProtocolBufferException e) {
      throw new BasaltException(ErrorCode.DAMAGED, "A cell of hbase:meta is malformed.", e);
    }
  }
}

package basalt.wire.data;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.wire.filter.FilterCodec;
import java.util.List;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;

/** Gets and scans, from their messages. */
final class ReadMessages {
  private ReadMessages() {}

  static Get toGet(ClientProtos.Get get) {
    if (get.getClosestRowBefore()) {
      throw ErrorCode.UNSUPPORTED.exception(
          "getClosestRowBefore left HBase in 2.0. Use a reversed scan.");
    }
    Selection.Builder selection =
        select(
                get.getColumnList(),
                get.getTimeRange(),
                get.getCfTimeRangeList(),
                get.getAttributeList())
            .versions(get.getMaxVersions())
            .cacheBlocks(get.getCacheBlocks())
            .familyOffset(get.getStoreOffset());
    if (get.hasStoreLimit()) {
      selection.familyLimit(Protos.count(get.getStoreLimit()));
    }
    if (get.hasFilter()) {
      selection.filter(FilterCodec.decode(get.getFilter()));
    }
    return new Get(Protos.bytes(get.getRow()), selection.build());
  }

  /** The scan has no limit: that comes with each call. */
  static Scan toScan(ClientProtos.Scan scan) {
    Selection.Builder selection =
        select(
                scan.getColumnList(),
                scan.getTimeRange(),
                scan.getCfTimeRangeList(),
                scan.getAttributeList())
            .versions(scan.getMaxVersions())
            .cacheBlocks(scan.getCacheBlocks())
            .familyOffset(scan.getStoreOffset());
    if (scan.hasStoreLimit()) {
      selection.familyLimit(Protos.count(scan.getStoreLimit()));
    }
    if (scan.hasFilter()) {
      selection.filter(FilterCodec.decode(scan.getFilter()));
    }
    return new Scan(rangeOf(scan), scan.getReversed(), selection.build(), Integer.MAX_VALUE);
  }

  private static KeyRange rangeOf(ClientProtos.Scan scan) {
    Bytes start = Protos.bytes(scan.getStartRow());
    Bytes stop = Protos.bytes(scan.getStopRow());
    boolean includesStart = scan.getIncludeStartRow();
    // Clients older than the flag meant one row by equal keys.
    boolean includesStop = scan.hasIncludeStopRow() ? scan.getIncludeStopRow() : start.equals(stop);
    return scan.getReversed()
        ? new KeyRange(after(stop, !includesStop), after(start, includesStart))
        : new KeyRange(after(start, !includesStart), after(stop, includesStop));
  }

  private static Bytes after(Bytes key, boolean isPast) {
    return isPast && !key.isEmpty() ? key.successor() : key;
  }

  private static Selection.Builder select(
      List<ClientProtos.Column> columns,
      HBaseProtos.TimeRange timeRange,
      List<HBaseProtos.ColumnFamilyTimeRange> familyTimeRanges,
      List<HBaseProtos.NameBytesPair> attributes) {
    Selection.Builder selection =
        Selection.builder()
            .timeRange(Protos.timeRange(timeRange))
            .raw(Protos.flag(attributes, "_raw_", false));
    for (ClientProtos.Column column : columns) {
      Bytes family = Protos.bytes(column.getFamily());
      if (column.getQualifierCount() == 0) {
        selection.family(family);
      }
      for (ByteString qualifier : column.getQualifierList()) {
        selection.column(family, Protos.bytes(qualifier));
      }
    }
    for (HBaseProtos.ColumnFamilyTimeRange range : familyTimeRanges) {
      selection.timeRange(
          Protos.bytes(range.getColumnFamily()), Protos.timeRange(range.getTimeRange()));
    }
    return selection;
  }
}

package basalt.wire.filter;

import static basalt.wire.Protos.byteString;
import static basalt.wire.Protos.bytes;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.filter.Filter;
import basalt.api.filter.FuzzyRowFilter;
import basalt.api.filter.InclusiveStopFilter;
import basalt.api.filter.MultiRowRangeFilter;
import basalt.api.filter.PageFilter;
import basalt.api.filter.PrefixFilter;
import basalt.api.filter.RandomRowFilter;
import basalt.api.filter.RowFilter;
import org.apache.hadoop.hbase.shaded.protobuf.generated.FilterProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;

/** The messages of the filters that choose rows by key or by count. */
final class RowFilterForms {
  private static final byte FIXED = -1;
  private static final byte HOLE = 2;

  private RowFilterForms() {}

  static void addTo(Registry<Filter> filters) {
    filters.add(
        RowFilter.class,
        FilterProtos.RowFilter.class,
        FilterProtos.RowFilter.parser(),
        (message, depth) -> new RowFilter(ComparisonCodec.decode(message.getCompareFilter())),
        filter ->
            FilterProtos.RowFilter.newBuilder()
                .setCompareFilter(ComparisonCodec.encode(filter.comparison()))
                .build());
    filters.add(
        PrefixFilter.class,
        FilterProtos.PrefixFilter.class,
        FilterProtos.PrefixFilter.parser(),
        (message, depth) -> new PrefixFilter(bytes(message.getPrefix())),
        filter ->
            FilterProtos.PrefixFilter.newBuilder().setPrefix(byteString(filter.prefix())).build());
    filters.add(
        InclusiveStopFilter.class,
        FilterProtos.InclusiveStopFilter.class,
        FilterProtos.InclusiveStopFilter.parser(),
        (message, depth) -> new InclusiveStopFilter(bytes(message.getStopRowKey())),
        filter ->
            FilterProtos.InclusiveStopFilter.newBuilder()
                .setStopRowKey(byteString(filter.lastRow()))
                .build());
    filters.add(
        PageFilter.class,
        FilterProtos.PageFilter.class,
        FilterProtos.PageFilter.parser(),
        (message, depth) -> new PageFilter(message.getPageSize()),
        filter -> FilterProtos.PageFilter.newBuilder().setPageSize(filter.rows()).build());
    filters.add(
        RandomRowFilter.class,
        FilterProtos.RandomRowFilter.class,
        FilterProtos.RandomRowFilter.parser(),
        (message, depth) -> new RandomRowFilter(message.getChance()),
        filter -> FilterProtos.RandomRowFilter.newBuilder().setChance(filter.chance()).build());
    filters.add(
        MultiRowRangeFilter.class,
        FilterProtos.MultiRowRangeFilter.class,
        FilterProtos.MultiRowRangeFilter.parser(),
        (message, depth) ->
            new MultiRowRangeFilter(
                message.getRowRangeListList().stream().map(RowFilterForms::decodeRange).toList()),
        filter ->
            FilterProtos.MultiRowRangeFilter.newBuilder()
                .addAllRowRangeList(
                    filter.ranges().stream().map(RowFilterForms::encodeRange).toList())
                .build());
    filters.add(
        FuzzyRowFilter.class,
        FilterProtos.FuzzyRowFilter.class,
        FilterProtos.FuzzyRowFilter.parser(),
        (message, depth) ->
            new FuzzyRowFilter(
                message.getFuzzyKeysDataList().stream()
                    .map(pair -> decodeTemplate(pair, message.getIsMaskV2()))
                    .toList()),
        filter ->
            FilterProtos.FuzzyRowFilter.newBuilder()
                .setIsMaskV2(true)
                .addAllFuzzyKeysData(
                    filter.templates().stream().map(RowFilterForms::encodeTemplate).toList())
                .build());
  }

  private static KeyRange decodeRange(FilterProtos.RowRange range) {
    Bytes start = bytes(range.getStartRow());
    Bytes stop = bytes(range.getStopRow());
    if (!stop.isEmpty() && start.compareTo(stop) > 0) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A row range starts at '%s', after its stop at '%s'.", start.brief(), stop.brief());
    }
    return new KeyRange(
        range.getStartRowInclusive() ? start : start.successor(),
        range.getStopRowInclusive() && !stop.isEmpty() ? stop.successor() : stop);
  }

  private static FilterProtos.RowRange encodeRange(KeyRange range) {
    return FilterProtos.RowRange.newBuilder()
        .setStartRow(byteString(range.start()))
        .setStartRowInclusive(true)
        .setStopRow(byteString(range.end()))
        .build();
  }

  /**
   * Masks arrive in three spellings of (fixed, hole). Clients 2.4.18 to 2.6 send (-1, 2) and set
   * the flag; 3.0 sends the same without it. Older ones send (-1, 0). A client on a processor
   * without unaligned reads sends the user's own (0, 1). So only 0 is in doubt.
   */
  private static FuzzyRowFilter.Template decodeTemplate(
      HBaseProtos.BytesBytesPair pair, boolean flagged) {
    byte[] mask = pair.getSecond().toByteArray();
    boolean zeroIsFixed = flagged;
    for (byte value : mask) {
      if (value < FIXED || value > HOLE) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "A fuzzy mask holds 0 for a fixed byte and 1 for any byte, not %d.", value);
      }
      zeroIsFixed |= value == 1;
    }
    for (int i = 0; i < mask.length; i++) {
      mask[i] = (byte) (mask[i] == FIXED || (mask[i] == 0 && zeroIsFixed) ? 0 : 1);
    }
    return new FuzzyRowFilter.Template(bytes(pair.getFirst()), Bytes.wrap(mask));
  }

  private static HBaseProtos.BytesBytesPair encodeTemplate(FuzzyRowFilter.Template template) {
    byte[] mask = template.mask().array().clone();
    for (int i = 0; i < mask.length; i++) {
      mask[i] = mask[i] == 0 ? FIXED : HOLE;
    }
    return HBaseProtos.BytesBytesPair.newBuilder()
        .setFirst(byteString(template.key()))
        .setSecond(byteString(Bytes.wrap(mask)))
        .build();
  }
}

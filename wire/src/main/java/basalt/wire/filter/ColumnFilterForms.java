package basalt.wire.filter;

import static basalt.wire.Protos.byteString;
import static basalt.wire.Protos.bytes;

import basalt.api.Bytes;
import basalt.api.filter.ColumnCountGetFilter;
import basalt.api.filter.ColumnPaginationFilter;
import basalt.api.filter.ColumnPrefixFilter;
import basalt.api.filter.ColumnRangeFilter;
import basalt.api.filter.FamilyFilter;
import basalt.api.filter.Filter;
import basalt.api.filter.FirstKeyOnlyFilter;
import basalt.api.filter.FirstKeyValueMatchingQualifiersFilter;
import basalt.api.filter.MultipleColumnPrefixFilter;
import basalt.api.filter.QualifierFilter;
import basalt.api.filter.TimestampsFilter;
import basalt.wire.Protos;
import java.util.List;
import org.apache.hadoop.hbase.shaded.protobuf.generated.FilterProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;

/** The messages of the filters that choose cells by family, qualifier, timestamp or position. */
final class ColumnFilterForms {
  private ColumnFilterForms() {}

  static void addTo(Registry<Filter> filters) {
    filters.add(
        FamilyFilter.class,
        FilterProtos.FamilyFilter.class,
        FilterProtos.FamilyFilter.parser(),
        (message, depth) -> new FamilyFilter(ComparisonCodec.decode(message.getCompareFilter())),
        filter ->
            FilterProtos.FamilyFilter.newBuilder()
                .setCompareFilter(ComparisonCodec.encode(filter.comparison()))
                .build());
    filters.add(
        QualifierFilter.class,
        FilterProtos.QualifierFilter.class,
        FilterProtos.QualifierFilter.parser(),
        (message, depth) -> new QualifierFilter(ComparisonCodec.decode(message.getCompareFilter())),
        filter ->
            FilterProtos.QualifierFilter.newBuilder()
                .setCompareFilter(ComparisonCodec.encode(filter.comparison()))
                .build());
    filters.add(
        ColumnPrefixFilter.class,
        FilterProtos.ColumnPrefixFilter.class,
        FilterProtos.ColumnPrefixFilter.parser(),
        (message, depth) -> new ColumnPrefixFilter(bytes(message.getPrefix())),
        filter ->
            FilterProtos.ColumnPrefixFilter.newBuilder()
                .setPrefix(byteString(filter.prefix()))
                .build());
    filters.add(
        MultipleColumnPrefixFilter.class,
        FilterProtos.MultipleColumnPrefixFilter.class,
        FilterProtos.MultipleColumnPrefixFilter.parser(),
        (message, depth) ->
            new MultipleColumnPrefixFilter(decodeAll(message.getSortedPrefixesList())),
        filter ->
            FilterProtos.MultipleColumnPrefixFilter.newBuilder()
                .addAllSortedPrefixes(encodeAll(filter.prefixes()))
                .build());
    filters.add(
        ColumnRangeFilter.class,
        FilterProtos.ColumnRangeFilter.class,
        FilterProtos.ColumnRangeFilter.parser(),
        (message, depth) ->
            new ColumnRangeFilter(
                bytes(message.getMinColumn()),
                !message.hasMinColumn() || message.getMinColumnInclusive(),
                message.hasMaxColumn() ? bytes(message.getMaxColumn()) : null,
                message.getMaxColumnInclusive()),
        ColumnFilterForms::encodeRange);
    filters.add(
        ColumnCountGetFilter.class,
        FilterProtos.ColumnCountGetFilter.class,
        FilterProtos.ColumnCountGetFilter.parser(),
        (message, depth) -> new ColumnCountGetFilter(message.getLimit()),
        filter -> FilterProtos.ColumnCountGetFilter.newBuilder().setLimit(filter.limit()).build());
    filters.add(
        ColumnPaginationFilter.class,
        FilterProtos.ColumnPaginationFilter.class,
        FilterProtos.ColumnPaginationFilter.parser(),
        (message, depth) ->
            new ColumnPaginationFilter(
                message.getLimit(),
                message.hasColumnOffset() ? 0 : message.getOffset(),
                bytes(message.getColumnOffset())),
        ColumnFilterForms::encodePage);
    filters.add(
        FirstKeyOnlyFilter.class,
        FilterProtos.FirstKeyOnlyFilter.class,
        FilterProtos.FirstKeyOnlyFilter.parser(),
        (message, depth) -> new FirstKeyOnlyFilter(),
        filter -> FilterProtos.FirstKeyOnlyFilter.getDefaultInstance());
    filters.add(
        FirstKeyValueMatchingQualifiersFilter.class,
        FilterProtos.FirstKeyValueMatchingQualifiersFilter.class,
        FilterProtos.FirstKeyValueMatchingQualifiersFilter.parser(),
        (message, depth) ->
            new FirstKeyValueMatchingQualifiersFilter(decodeAll(message.getQualifiersList())),
        filter ->
            FilterProtos.FirstKeyValueMatchingQualifiersFilter.newBuilder()
                .addAllQualifiers(encodeAll(filter.qualifiers()))
                .build());
    filters.add(
        TimestampsFilter.class,
        FilterProtos.TimestampsFilter.class,
        FilterProtos.TimestampsFilter.parser(),
        (message, depth) -> new TimestampsFilter(message.getTimestampsList(), message.getCanHint()),
        filter ->
            FilterProtos.TimestampsFilter.newBuilder()
                .addAllTimestamps(filter.timestamps())
                .setCanHint(filter.seeks())
                .build());
  }

  private static FilterProtos.ColumnRangeFilter encodeRange(ColumnRangeFilter filter) {
    FilterProtos.ColumnRangeFilter.Builder message =
        FilterProtos.ColumnRangeFilter.newBuilder()
            .setMinColumn(byteString(filter.min()))
            .setMinColumnInclusive(filter.includesMin())
            .setMaxColumnInclusive(filter.includesMax());
    Bytes max = filter.max();
    return (max == null ? message : message.setMaxColumn(byteString(max))).build();
  }

  private static FilterProtos.ColumnPaginationFilter encodePage(ColumnPaginationFilter filter) {
    FilterProtos.ColumnPaginationFilter.Builder message =
        FilterProtos.ColumnPaginationFilter.newBuilder().setLimit(filter.limit());
    return filter.firstQualifier().isEmpty()
        ? message.setOffset(filter.offset()).build()
        : message.setColumnOffset(byteString(filter.firstQualifier())).build();
  }

  private static List<Bytes> decodeAll(List<ByteString> strings) {
    return strings.stream().map(Protos::bytes).toList();
  }

  private static List<ByteString> encodeAll(List<Bytes> all) {
    return all.stream().map(Protos::byteString).toList();
  }
}

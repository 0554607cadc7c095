package basalt.wire.filter;

import static basalt.wire.Protos.byteString;
import static basalt.wire.Protos.bytes;

import basalt.api.filter.ColumnValueFilter;
import basalt.api.filter.DependentColumnFilter;
import basalt.api.filter.Filter;
import basalt.api.filter.KeyOnlyFilter;
import basalt.api.filter.SingleColumnValueExcludeFilter;
import basalt.api.filter.SingleColumnValueFilter;
import basalt.api.filter.ValueFilter;
import org.apache.hadoop.hbase.shaded.protobuf.generated.FilterProtos;

/** The messages of the filters that test or replace values. */
final class ValueFilterForms {
  private ValueFilterForms() {}

  static void addTo(Registry<Filter> filters) {
    filters.add(
        ValueFilter.class,
        FilterProtos.ValueFilter.class,
        FilterProtos.ValueFilter.parser(),
        (message, depth) -> new ValueFilter(ComparisonCodec.decode(message.getCompareFilter())),
        filter ->
            FilterProtos.ValueFilter.newBuilder()
                .setCompareFilter(ComparisonCodec.encode(filter.comparison()))
                .build());
    filters.add(
        KeyOnlyFilter.class,
        FilterProtos.KeyOnlyFilter.class,
        FilterProtos.KeyOnlyFilter.parser(),
        (message, depth) -> new KeyOnlyFilter(message.getLenAsVal()),
        filter ->
            FilterProtos.KeyOnlyFilter.newBuilder().setLenAsVal(filter.lengthAsValue()).build());
    filters.add(
        ColumnValueFilter.class,
        FilterProtos.ColumnValueFilter.class,
        FilterProtos.ColumnValueFilter.parser(),
        (message, depth) ->
            new ColumnValueFilter(
                bytes(message.getFamily()),
                bytes(message.getQualifier()),
                ComparisonCodec.decode(message.getCompareOp(), message.getComparator())),
        filter ->
            FilterProtos.ColumnValueFilter.newBuilder()
                .setFamily(byteString(filter.family()))
                .setQualifier(byteString(filter.qualifier()))
                .setCompareOp(ComparisonCodec.encode(filter.comparison().operator()))
                .setComparator(ComparisonCodec.encode(filter.comparison().operand()))
                .build());
    filters.add(
        SingleColumnValueFilter.class,
        FilterProtos.SingleColumnValueFilter.class,
        FilterProtos.SingleColumnValueFilter.parser(),
        (message, depth) -> decodeSingle(message),
        ValueFilterForms::encodeSingle);
    filters.add(
        SingleColumnValueExcludeFilter.class,
        FilterProtos.SingleColumnValueExcludeFilter.class,
        FilterProtos.SingleColumnValueExcludeFilter.parser(),
        (message, depth) ->
            new SingleColumnValueExcludeFilter(decodeSingle(message.getSingleColumnValueFilter())),
        filter ->
            FilterProtos.SingleColumnValueExcludeFilter.newBuilder()
                .setSingleColumnValueFilter(encodeSingle(filter.test()))
                .build());
    filters.add(
        DependentColumnFilter.class,
        FilterProtos.DependentColumnFilter.class,
        FilterProtos.DependentColumnFilter.parser(),
        (message, depth) ->
            new DependentColumnFilter(
                bytes(message.getColumnFamily()),
                bytes(message.getColumnQualifier()),
                message.getDropDependentColumn(),
                message.getCompareFilter().hasComparator()
                    ? ComparisonCodec.decode(message.getCompareFilter())
                    : null),
        filter ->
            FilterProtos.DependentColumnFilter.newBuilder()
                .setColumnFamily(byteString(filter.family()))
                .setColumnQualifier(byteString(filter.qualifier()))
                .setDropDependentColumn(filter.dropReference())
                .setCompareFilter(ComparisonCodec.encode(filter.comparison()))
                .build());
  }

  private static SingleColumnValueFilter decodeSingle(
      FilterProtos.SingleColumnValueFilter message) {
    return new SingleColumnValueFilter(
        bytes(message.getColumnFamily()),
        bytes(message.getColumnQualifier()),
        ComparisonCodec.decode(message.getCompareOp(), message.getComparator()),
        message.getFilterIfMissing(),
        message.getLatestVersionOnly());
  }

  private static FilterProtos.SingleColumnValueFilter encodeSingle(SingleColumnValueFilter filter) {
    return FilterProtos.SingleColumnValueFilter.newBuilder()
        .setColumnFamily(byteString(filter.family()))
        .setColumnQualifier(byteString(filter.qualifier()))
        .setCompareOp(ComparisonCodec.encode(filter.comparison().operator()))
        .setComparator(ComparisonCodec.encode(filter.comparison().operand()))
        .setFilterIfMissing(filter.filterIfMissing())
        .setLatestVersionOnly(filter.latestVersionOnly())
        .build();
  }
}

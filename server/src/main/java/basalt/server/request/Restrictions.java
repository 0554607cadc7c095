package basalt.server.request;

import basalt.api.Bytes;
import basalt.api.extension.RegionAccess;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * The parts of a caller's rights that can be applied only once a request is being answered.
 *
 * @param metaRows whether a row of {@code hbase:meta} is shown
 * @param endpointView narrows a region to what an endpoint may use of it
 * @param isScanStillAllowed is asked before each later page of a scan
 */
public record Restrictions(
    Predicate<Bytes> metaRows,
    UnaryOperator<RegionAccess> endpointView,
    BooleanSupplier isScanStillAllowed) {
  public static final Restrictions NONE =
      new Restrictions(key -> true, UnaryOperator.identity(), () -> true);

  public static Restrictions onMeta(Predicate<Bytes> isShown) {
    return new Restrictions(isShown, NONE.endpointView, NONE.isScanStillAllowed);
  }

  public static Restrictions onEndpoint(UnaryOperator<RegionAccess> view) {
    return new Restrictions(NONE.metaRows, view, NONE.isScanStillAllowed);
  }

  public static Restrictions onScan(BooleanSupplier isStillAllowed) {
    return new Restrictions(NONE.metaRows, NONE.endpointView, isStillAllowed);
  }
}

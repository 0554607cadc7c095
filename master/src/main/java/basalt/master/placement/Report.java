package basalt.master.placement;

import basalt.api.BasaltException;
import java.util.Map;

/**
 * A node's answer to its orders. Every region without a failure is held as ordered.
 *
 * @param recovered by region id, the epoch of each that was given logs and needs them no longer
 * @param failures by region id, why each that is not open could not be opened
 */
public record Report(Map<Long, Long> recovered, Map<Long, BasaltException> failures) {}

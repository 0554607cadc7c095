package basalt.api.extension;

import basalt.api.Bytes;

/** Code that clients call on the regions of a table. One instance serves many threads. */
public interface Endpoint extends Coprocessor {
  /** Returns the name by which clients call it. */
  String name();

  /** Answers for the rows of {@link RegionAccess#range}. A call may be repeated. */
  Bytes call(RegionAccess region, String method, Bytes request);
}

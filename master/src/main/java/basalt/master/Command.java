package basalt.master;

import basalt.api.RegionInfo;

/** An order to a node. Carrying one out twice is the same as once. */
public sealed interface Command {
  /** Open the region if it is not open, and make it match the assignment. */
  record Host(Assignment assignment) implements Command {}

  /** Forget the region without flushing it: its data has moved on or is deleted. */
  record Release(RegionInfo region) implements Command {}
}

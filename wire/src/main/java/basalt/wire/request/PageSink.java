package basalt.wire.request;

import basalt.api.CellSink;

/** Takes the results of a scan. A result is a row, or part of one. */
public interface PageSink extends CellSink {
  void endResult(int cells, boolean rowGoesOn);
}

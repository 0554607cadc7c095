package basalt.storage.index;

import basalt.api.Bytes;

/** One row, as far as one index is concerned. */
public record IndexedRow(long index, Bytes row) {}

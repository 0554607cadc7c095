package basalt.wire.request;

import basalt.api.Bytes;

/**
 * What a page cost, and how the scan goes on.
 *
 * @param position the row that the scan has got to, if time is up
 * @param readPoint stands for the moment that the scan sees, or is 0
 */
public record Page(
    long scannerId,
    PageEnd end,
    Bytes position,
    long rowsScanned,
    long rowsFiltered,
    long blockBytes,
    long readPoint) {}

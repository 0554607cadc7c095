package basalt.wire.request;

/** The outcome of a get. */
public record Found(int cells, long bytes, long blockBytes) {}

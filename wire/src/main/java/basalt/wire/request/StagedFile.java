package basalt.wire.request;

import basalt.api.Bytes;

/** An HFile, where the client says it is. */
public record StagedFile(String location, Bytes family) {}

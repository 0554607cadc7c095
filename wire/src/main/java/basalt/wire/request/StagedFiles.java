package basalt.wire.request;

import basalt.api.KeyRange;
import java.util.List;
import java.util.Optional;

/**
 * One region's share of a bulk load.
 *
 * @param token the same in each retry of one load
 * @param share if given, the region takes its own rows in this range and passes over all others
 */
public record StagedFiles(
    String token, List<StagedFile> files, boolean keepsFiles, Optional<KeyRange> share) {}

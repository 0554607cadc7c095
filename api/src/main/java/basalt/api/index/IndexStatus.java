package basalt.api.index;

/**
 * An index, and how far its build has got.
 *
 * @param ready whether it can be read
 * @param progress from 0 to 1
 */
public record IndexStatus(IndexSchema schema, boolean ready, double progress) {}

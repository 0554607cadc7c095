package basalt.api.filter;

/**
 * A run whose verdict depends on the cell alone, and may be a seek. A list may therefore ask it
 * about a cell that another member has already rejected, to learn how far to skip.
 */
interface SeekingRun extends FilterRun {}

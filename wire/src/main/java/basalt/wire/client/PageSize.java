package basalt.wire.client;

/**
 * The most that one page of a scan should bring.
 *
 * @param bytes 0 leaves it to the server; only a scan's opening call counts
 */
public record PageSize(int rows, long bytes) {
  public static final PageSize DEFAULT = new PageSize(Integer.MAX_VALUE, 0);
}

package basalt.api;

/**
 * Names one write that is not safe to repeat, so that a repeat gets the first attempt's result.
 *
 * @param group chosen at random by each client
 * @param id unique within the group; 0 is no nonce
 */
public record Nonce(long group, long id) {
  public static final Nonce NONE = new Nonce(0, 0);
}

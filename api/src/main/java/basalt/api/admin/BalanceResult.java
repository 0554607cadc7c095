package basalt.api.admin;

/**
 * What a run of the balancer did.
 *
 * @param ran false if it is switched off, or if some node is out of reach or recovering
 */
public record BalanceResult(boolean ran, int movesPlanned, int movesMade) {}

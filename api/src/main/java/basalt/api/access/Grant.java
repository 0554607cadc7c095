package basalt.api.access;

import java.util.Set;

/**
 * Rights that someone has.
 *
 * @param holder a user, or a group behind an {@code @}
 */
public record Grant(String holder, Scope scope, Set<Action> actions) {
  public Grant {
    Account.checkName(holder.startsWith("@") ? holder.substring(1) : holder);
    actions = Set.copyOf(actions);
  }

  @Override
  public String toString() {
    return "%s on %s for %s"
        .formatted(actions.isEmpty() ? "all" : Action.letters(actions), scope, holder);
  }
}

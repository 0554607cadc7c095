package basalt.api.access;

import java.util.List;
import java.util.Optional;

/**
 * Reads and changes grants, quotas and accounts. A change is durable, and in force on every node,
 * when its call returns. Safe for many threads.
 */
public interface AccessControl {
  /** Returns who the caller is, unless the database takes anybody's word for that. */
  Optional<String> user();

  void change(PolicyChange change);

  /** Returns the grants on the scope and on its parts. */
  List<Grant> grants(Scope scope);

  /** Whether a user has all these rights, by any grant. */
  boolean holds(Grant rights);

  List<Quota> quotas();

  /** Returns the accounts in order of name, {@link Account#masked masked}. */
  List<Account> accounts();
}

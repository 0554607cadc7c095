package basalt.wire.rpc;

import java.util.Set;

/** One of the protocol's services. A connection names one, and all its calls go there. */
public interface Service {
  /** Returns the name without its package, such as {@code MasterService}. */
  String name();

  /** Returns the names of the methods that it answers. */
  Set<String> methods();

  /**
   * Runs on a network thread, so must not block. Answers the call once, now or later, or throws.
   */
  void handle(Call call);
}

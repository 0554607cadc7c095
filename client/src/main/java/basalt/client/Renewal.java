package basalt.client;

import basalt.api.transaction.CommitRequest;
import basalt.wire.client.ClientRuntime;
import java.util.function.BooleanSupplier;

/** Renews a lease in the background, for as long as it is wanted. */
record Renewal(ClientRuntime runtime, BooleanSupplier isWanted, Runnable renew) {
  @SuppressWarnings("FutureReturnValueIgnored") // It ends by itself.
  void schedule() {
    runtime
        .steps()
        .after(
            CommitRequest.LEASE.dividedBy(4),
            () -> {
              if (isWanted.getAsBoolean()) {
                schedule();
                renew.run();
              }
            });
  }
}

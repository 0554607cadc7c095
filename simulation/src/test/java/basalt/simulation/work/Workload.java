package basalt.simulation.work;

import basalt.api.Database;
import basalt.wire.client.Transport;

/** What clients do to a cluster, and what they may then expect of it. */
public interface Workload {
  /** Runs before any fault. */
  void prepare(Database database);

  /** Returns a client's step, to be repeated during the faults. A step may fail as calls do. */
  Runnable client(Transport transport);

  /** The same, for the one client that changes tables and regions. */
  void administer(Database database);

  /** Runs once the cluster has settled. Throws if the history or the data is wrong. */
  void check(Database database);
}

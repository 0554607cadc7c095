package basalt.sql.vector;

/** An expression that is compiled for batches. One thread at a time. */
@FunctionalInterface
interface Computation {
  /** Takes one row or more. */
  Vector apply(Batch rows);
}

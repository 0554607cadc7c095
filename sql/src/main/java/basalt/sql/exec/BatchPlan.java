package basalt.sql.exec;

/** A plan that works on batches. */
public interface BatchPlan extends Plan {
  @Override
  Batches openBatches(Execution execution);

  @Override
  default boolean isBatched() {
    return true;
  }

  @Override
  default Rows open(Execution execution) {
    return new RowsOfBatches(openBatches(execution));
  }
}

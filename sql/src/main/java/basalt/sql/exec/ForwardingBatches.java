package basalt.sql.exec;

/** Batches that are made of those of an input, which they close. */
abstract class ForwardingBatches implements Batches {
  protected final Batches input;

  ForwardingBatches(Batches input) {
    this.input = input;
  }

  @Override
  public void close() {
    input.close();
  }
}

package basalt.runtime;

/** A part that a service loader makes, and that so cannot be given a runtime as it is made. */
public interface RuntimeUser {
  /** Called once, before the part is used. */
  void use(NodeRuntime runtime);
}

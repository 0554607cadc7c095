package basalt.shell.language;

/** A statement that could not be read or run, and where. */
public final class ScriptException extends RuntimeException {
  private final transient Position position;

  ScriptException(String message, Position position) {
    super(message);
    this.position = position;
  }

  public Position position() {
    return position;
  }
}

package basalt.shell.language;

/**
 * A place in a script.
 *
 * @param line counted from 1
 * @param index of a character in the line's text, counted from 0
 */
public record Position(int line, String text, int index) {
  public ScriptException error(String message) {
    return new ScriptException(message, this);
  }

  /** Returns the error for Ruby that the shell does not run. */
  ScriptException notSupported(String what) {
    return error(
        "This shell is not Ruby, and does not support "
            + what
            + ". See help 'language' for what it has.");
  }
}

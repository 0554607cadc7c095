package basalt.shell.commands;

import basalt.api.Database;
import basalt.api.RowScanner;
import basalt.shell.output.Printer;

/** What commands work with. */
public interface ShellContext {
  Database database();

  ShellTransaction transaction();

  Printer printer();

  /** Asks a question, and returns whether the answer was yes. */
  boolean confirm(String question);

  /** Runs an action during which Ctrl-C closes the scanner. Throws if it did. */
  void whileScanning(RowScanner scanner, Runnable action);

  /** Returns the text that {@code version} prints. */
  String version();
}

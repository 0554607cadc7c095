package basalt.shell.output;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.shell.language.ScriptValue;

/** Shows what commands find, as text for people or as JSON for programs. */
public interface Printer {
  /** A line for people, whose facts are in the command's result too. */
  void line(String text);

  /** A line of two columns, likewise. */
  void row(String left, String right);

  /** What a script prints for itself. */
  void print(Bytes text);

  /** A cell that a get or scan found. */
  void cell(Cell cell, CellStyle style);

  /** The result of a command, and how long it took. */
  void finish(String command, ScriptValue result, long nanos);

  /** Returns bytes as they are shown where no formatter is asked for. */
  String show(Bytes bytes);

  void flush();

  /** Prints the line that ends a listing. */
  default void footer(long rows) {
    line(rows + " row(s)");
  }
}

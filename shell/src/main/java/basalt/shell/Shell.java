package basalt.shell;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.RowScanner;
import basalt.shell.commands.Commands;
import basalt.shell.commands.ShellContext;
import basalt.shell.commands.ShellTransaction;
import basalt.shell.language.Argument;
import basalt.shell.language.Interpreter;
import basalt.shell.language.Lines;
import basalt.shell.language.Parser;
import basalt.shell.language.Position;
import basalt.shell.language.ScriptException;
import basalt.shell.language.ScriptValue;
import basalt.shell.language.SyntaxNode;
import basalt.shell.output.JsonPrinter;
import basalt.shell.output.Printer;
import basalt.shell.output.SafeText;
import basalt.shell.output.TextPrinter;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Runs statements against a database: from a script, or as a person types them. */
public final class Shell {
  /**
   * Where a shell prints, and how.
   *
   * @param isTerminal whether a person is reading
   * @param version what the command of that name prints
   */
  public record Output(
      PrintWriter out, PrintWriter err, boolean json, boolean isTerminal, String version) {}

  private static final int QUOTED_CHARACTERS = 160;

  private final Database database;
  private final Output output;
  private final Printer printer;
  private final Commands commands = new Commands();
  private volatile boolean cancelled;
  private volatile @Nullable RowScanner scanning;

  public Shell(Database database, Output output) {
    this.database = database;
    this.output = output;
    this.printer =
        output.json()
            ? new JsonPrinter(output.out())
            : new TextPrinter(output.out(), output.isTerminal());
  }

  /**
   * Runs a script up to its first error, which is reported with its line. Returns the exit code.
   */
  public int run(BufferedReader script) {
    return run(Lines.of(script), false);
  }

  /** Reads statements from the terminal until the user leaves. Returns the exit code. */
  public int converse(Path historyFile) throws IOException {
    try (Console console =
        new Console(
            "basalt", new Completion(database, commands.names()), historyFile, this::cancel)) {
      printer.line("Basalt shell. Type help for the commands, and exit to leave.");
      printer.flush();
      return run(console, true);
    }
  }

  /** Any thread: stops the running scan or loop. */
  void cancel() {
    cancelled = true;
    RowScanner scanner = scanning;
    if (scanner != null) {
      scanner.close();
    }
  }

  private int run(Lines lines, boolean goesOnAfterErrors) {
    Run run = new Run(lines);
    while (run.exitCode.isEmpty()) {
      if (!run.nextStatement() && !goesOnAfterErrors) {
        return 1;
      }
    }
    if (run.transaction.isOpen()) {
      report("The transaction was not committed, so its writes are dropped.", null);
      return 1;
    }
    return run.exitCode.getAsInt();
  }

  private void report(String message, @Nullable Position position) {
    printer.flush();
    PrintWriter err = output.err();
    if (position == null) {
      err.println("ERROR: " + SafeText.of(message));
    } else {
      String text = position.text();
      err.println(
          "ERROR: line "
              + position.line()
              + ", column "
              + (text.codePointCount(0, position.index()) + 1)
              + ": "
              + SafeText.of(message));
      int from = Math.max(0, position.index() - QUOTED_CHARACTERS / 2);
      String before = SafeText.of(text.substring(from, position.index()).replace('\t', ' '));
      err.println(
          "  "
              + before
              + SafeText.of(
                  text.substring(
                          position.index(), Math.min(text.length(), from + QUOTED_CHARACTERS))
                      .replace('\t', ' ')));
      err.println(" ".repeat(2 + before.codePointCount(0, before.length())) + "^");
    }
    err.flush();
  }

  /** One pass over one source of lines. */
  private final class Run implements Interpreter.Host, ShellContext {
    private final Lines lines;
    private final Parser parser;
    private final ShellTransaction transaction = new ShellTransaction();
    private final Interpreter interpreter = new Interpreter(this);
    private OptionalInt exitCode = OptionalInt.empty();

    Run(Lines lines) {
      this.lines = lines;
      this.parser = new Parser(lines);
    }

    /** Returns false if the statement failed. */
    boolean nextStatement() {
      try {
        SyntaxNode statement = parser.next();
        cancelled = false;
        if (statement == null) {
          exitCode = OptionalInt.of(0);
        } else {
          interpreter.run(statement);
        }
        return true;
      } catch (CancellationException e) {
        printer.line(exitCode.isEmpty() ? "Cancelled." : "");
      } catch (ScriptException e) {
        report(String.valueOf(e.getMessage()), e.position());
      } catch (RuntimeException | StackOverflowError e) {
        report(BasaltException.from(e).getMessage(), null);
      } finally {
        printer.flush();
      }
      parser.dropLine();
      return exitCode.isPresent();
    }

    @Override
    public ScriptValue call(String command, List<Argument> arguments, Position position) {
      if (command.equals("exit") || command.equals("quit")) {
        exitCode = OptionalInt.of(arguments.isEmpty() ? 0 : (int) arguments.get(0).number(0, 255));
        throw new CancellationException();
      }
      return commands.run(command, arguments, position, this);
    }

    @Override
    public void print(Bytes line) {
      printer.print(line);
    }

    @Override
    public void checkCancelled() {
      if (cancelled) {
        throw new CancellationException();
      }
    }

    @Override
    public Database database() {
      return database;
    }

    @Override
    public ShellTransaction transaction() {
      return transaction;
    }

    @Override
    public Printer printer() {
      return printer;
    }

    @Override
    public boolean confirm(String question) {
      printer.line("");
      printer.line(question + " (y/n)?");
      printer.flush();
      String answer = String.valueOf(lines.next(true)).strip().toLowerCase(Locale.ROOT);
      parser.countLine();
      if (!Set.of("y", "yes", "n", "no").contains(answer)) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "The line after this command must answer it with y or n. Nothing was changed.");
      }
      return answer.startsWith("y");
    }

    @Override
    public void whileScanning(RowScanner scanner, Runnable action) {
      scanning = scanner;
      try {
        checkCancelled();
        action.run();
        checkCancelled();
      } finally {
        scanning = null;
      }
    }

    @Override
    public String version() {
      return output.version();
    }
  }
}

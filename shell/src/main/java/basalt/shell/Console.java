package basalt.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.shell.language.Lines;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import org.jline.reader.Completer;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** Lines from a terminal, with editing, history and completion. */
public final class Console implements Lines, Closeable {
  private final Terminal terminal;
  private final LineReader reader;
  private final Deque<String> pasted = new ArrayDeque<>();
  private final String name;
  private int line;

  public Console(String name, Completer completer, Path historyFile, Runnable onInterrupt)
      throws IOException {
    this.name = name;
    terminal = TerminalBuilder.builder().system(true).encoding(UTF_8).build();
    terminal.handle(Terminal.Signal.INT, signal -> onInterrupt.run());
    DefaultParser words =
        new DefaultParser() {
          @Override
          public boolean isDelimiterChar(CharSequence buffer, int position) {
            return Completion.isDelimiter(buffer.charAt(position));
          }
        };
    words.setQuoteChars(new char[0]);
    words.setEscapeChars(new char[0]);
    reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .parser(words)
            .completer(completer)
            .variable(LineReader.HISTORY_FILE, historyFile)
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .build();
  }

  @Override
  public @Nullable String next(boolean continues) {
    line++;
    try {
      if (pasted.isEmpty()) {
        pasted.addAll(
            List.of(
                reader
                    .readLine(
                        String.format(Locale.ROOT, "%s:%03d%s ", name, line, continues ? "*" : ">"))
                    .split("\\R", -1)));
      }
      return pasted.remove();
    } catch (EndOfFileException e) {
      return null;
    } catch (UserInterruptException e) {
      line--;
      throw new CancellationException();
    }
  }

  @Override
  public void close() throws IOException {
    reader.getHistory().save();
    terminal.close();
  }
}

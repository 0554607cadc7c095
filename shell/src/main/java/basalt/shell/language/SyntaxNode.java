package basalt.shell.language;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression or statement, as parsed. */
public sealed interface SyntaxNode {
  Position position();

  /** A value written out. */
  record Literal(Position position, ScriptValue value) implements SyntaxNode {}

  /** A string in double quotes that has {@code #{...}} in it. */
  record Interpolation(Position position, List<SyntaxNode> parts) implements SyntaxNode {}

  /** Square brackets. */
  record ArrayOf(Position position, List<SyntaxNode> items) implements SyntaxNode {}

  /** A hash, with or without its braces. Keys and values take turns. */
  record HashOf(Position position, List<SyntaxNode> keysAndValues) implements SyntaxNode {}

  /** Arithmetic, a range, or indexing, whose operator is {@code [}. */
  record Binary(Position position, String operator, SyntaxNode left, SyntaxNode right)
      implements SyntaxNode {}

  /** Sets a variable. */
  record Assignment(Position position, String name, SyntaxNode value) implements SyntaxNode {}

  /** A command, a method of a value, or with no arguments perhaps a variable. */
  record Call(
      Position position,
      @Nullable SyntaxNode receiver,
      String name,
      List<SyntaxNode> arguments,
      @Nullable Block block)
      implements SyntaxNode {}

  /** The body of a loop, and the names of its variables. */
  record Block(List<String> parameters, List<SyntaxNode> body) {}
}

package basalt.shell.language;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression or statement, as parsed. */
public sealed interface Node {
  Position position();

  /** A value written out. */
  record Literal(Position position, Value value) implements Node {}

  /** A string in double quotes that has {@code #{...}} in it. */
  record Interpolation(Position position, List<Node> parts) implements Node {}

  /** Square brackets. */
  record ArrayOf(Position position, List<Node> items) implements Node {}

  /** A hash, with or without its braces. Keys and values take turns. */
  record HashOf(Position position, List<Node> keysAndValues) implements Node {}

  /** Arithmetic, a range, or indexing, whose operator is {@code [}. */
  record Binary(Position position, String operator, Node left, Node right) implements Node {}

  /** Sets a variable. */
  record Assignment(Position position, String name, Node value) implements Node {}

  /** A command, a method of a value, or with no arguments perhaps a variable. */
  record Call(
      Position position,
      @Nullable Node receiver,
      String name,
      List<Node> arguments,
      @Nullable Block block)
      implements Node {}

  /** The body of a loop, and the names of its variables. */
  record Block(List<String> parameters, List<Node> body) {}
}

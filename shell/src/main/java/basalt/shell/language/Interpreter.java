package basalt.shell.language;

import static basalt.shell.language.ScriptValue.Nil.NIL;

import basalt.api.Bytes;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs statements. There is one scope: a loop's variables are like any others. */
public final class Interpreter {
  /** What a script can call. */
  public interface Host {
    /** Runs a command, or throws for a name that is none. */
    ScriptValue call(String command, List<Argument> arguments, Position position);

    void print(Bytes line);

    /** Throws if the user has asked to stop. */
    void checkCancelled();
  }

  private final Host host;
  private final Map<String, ScriptValue> variables = new HashMap<>();

  public Interpreter(Host host) {
    this.host = host;
  }

  public ScriptValue run(SyntaxNode node) {
    if (node instanceof SyntaxNode.Literal literal) {
      return literal.value();
    }
    if (node instanceof SyntaxNode.Interpolation text) {
      return Operators.join(
          text.parts().stream().map(part -> run(part).toBytes()).toList(), node.position());
    }
    if (node instanceof SyntaxNode.ArrayOf array) {
      return new ScriptValue.Array(array.items().stream().map(this::run).toList());
    }
    if (node instanceof SyntaxNode.HashOf hash) {
      List<Argument> parts = evaluate(hash.keysAndValues());
      return new ScriptValue.Hash(
          IntStream.range(0, parts.size() / 2)
              .mapToObj(
                  i ->
                      new ScriptValue.Entry(
                          parts.get(2 * i).bytes(),
                          parts.get(2 * i).position(),
                          parts.get(2 * i + 1)))
              .toList());
    }
    if (node instanceof SyntaxNode.Binary binary) {
      return Operators.apply(
          binary.operator(), evaluate(binary.left()), evaluate(binary.right()), node.position());
    }
    if (node instanceof SyntaxNode.Assignment assignment) {
      ScriptValue value = run(assignment.value());
      variables.put(assignment.name(), value);
      return value;
    }
    SyntaxNode.Call call = (SyntaxNode.Call) node;
    return call.receiver() == null
        ? callFunction(call)
        : callMethod(call, evaluate(call.receiver()));
  }

  private ScriptValue callFunction(SyntaxNode.Call call) {
    String name = call.name();
    if (call.arguments().isEmpty()
        && (variables.containsKey(name) || Character.isUpperCase(name.charAt(0)))) {
      return variables.getOrDefault(name, ScriptValue.of(name));
    }
    List<Argument> arguments = evaluate(call.arguments());
    switch (name) {
      case "puts" ->
          arguments.stream()
              .flatMap(argument -> argument.flatten().stream())
              .forEach(line -> host.print(line.value().toBytes()));
      case "sleep" -> sleep(Operators.real(Methods.at(arguments, 0, call.position())));
      case "sprintf", "format" -> {
        return Operators.format(
            Methods.at(arguments, 0, call.position()).bytes(),
            arguments.subList(1, arguments.size()),
            call.position());
      }
      case "rand" -> {
        return arguments.isEmpty()
            ? new ScriptValue.Real(ThreadLocalRandom.current().nextDouble())
            : random(arguments.get(0));
      }
      default -> {
        return host.call(name, arguments, call.position());
      }
    }
    return NIL;
  }

  private ScriptValue callMethod(SyntaxNode.Call call, Argument receiver) {
    List<Argument> arguments = evaluate(call.arguments());
    if (receiver.value() instanceof ScriptValue.TableReference) {
      return host.call(
          call.name(),
          Stream.concat(Stream.of(receiver), arguments.stream()).toList(),
          call.position());
    }
    Stream<ScriptValue> items = Methods.loop(call.name(), receiver, arguments, call.position());
    SyntaxNode.Block block = call.block();
    if (items == null || block == null) {
      return items == null
          ? Methods.call(call.name(), receiver, arguments, call.position())
          : Methods.collect(items, call.position());
    }
    if (call.name().equals("map")) {
      return Methods.collect(items.map(item -> run(block, item, 0)), call.position());
    }
    Iterator<ScriptValue> each = items.iterator();
    for (long index = 0; each.hasNext(); index++) {
      run(block, each.next(), index);
    }
    return NIL;
  }

  private ScriptValue run(SyntaxNode.Block block, ScriptValue item, long index) {
    host.checkCancelled();
    List<ScriptValue> values =
        block.parameters().size() > 1 && item instanceof ScriptValue.Array array
            ? array.items()
            : List.of(item, ScriptValue.of(index));
    for (int i = 0; i < block.parameters().size(); i++) {
      variables.put(block.parameters().get(i), i < values.size() ? values.get(i) : NIL);
    }
    ScriptValue last = NIL;
    for (SyntaxNode statement : block.body()) {
      last = run(statement);
    }
    return last;
  }

  private static ScriptValue random(Argument limit) {
    if (limit.value() instanceof ScriptValue.Range range) {
      long first = new Argument(range.first(), limit.position()).number();
      int extra = range.includesLast() ? 1 : 0;
      return ScriptValue.of(
          ThreadLocalRandom.current()
              .nextLong(
                  first,
                  new Argument(range.last(), limit.position())
                          .number(first + 1 - extra, Long.MAX_VALUE - 1)
                      + extra));
    }
    return ScriptValue.of(ThreadLocalRandom.current().nextLong(limit.number(1, Long.MAX_VALUE)));
  }

  private void sleep(double seconds) {
    long start = System.nanoTime();
    while (System.nanoTime() - start < (long) (seconds * 1e9)) {
      host.checkCancelled();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
  }

  private Argument evaluate(SyntaxNode node) {
    return new Argument(run(node), node.position());
  }

  private List<Argument> evaluate(List<SyntaxNode> nodes) {
    return nodes.stream().map(this::evaluate).toList();
  }
}

package basalt.sql;

import basalt.sql.value.SqlError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The cursors that a session has declared. They last until they are closed, through commits too.
 */
final class NamedCursors implements AutoCloseable {
  private static final int MAX_CURSORS = 256;

  private final Map<String, Command> declared = new HashMap<>();
  private final Map<String, Cursor> opened = new HashMap<>();

  void declare(String name, Command query) {
    if (declared.size() == MAX_CURSORS) {
      throw SqlError.LIMIT.exception("A connection may have %d cursors. Close some.", MAX_CURSORS);
    }
    if (declared.putIfAbsent(name, query) != null) {
      throw SqlError.CURSOR.exception("Cursor %s is declared already.", name);
    }
  }

  void open(String name, Function<Command, Cursor> start) {
    Command query = declared.get(name);
    if (query == null || opened.containsKey(name)) {
      throw SqlError.CURSOR.exception(
          "Cursor %s is %s.", name, query == null ? "not declared" : "open already");
    }
    opened.put(name, start.apply(query));
  }

  Cursor get(String name) {
    Cursor cursor = opened.get(name);
    if (cursor == null) {
      throw SqlError.CURSOR.exception("Cursor %s is not open.", name);
    }
    return cursor;
  }

  void close(String name) {
    declared.remove(name);
    Optional.ofNullable(opened.remove(name)).ifPresent(Cursor::close);
  }

  @Override
  public void close() {
    List.copyOf(declared.keySet()).forEach(this::close);
  }
}

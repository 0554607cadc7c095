package basalt.server.extension;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.extension.SqlFunction;
import basalt.wire.request.Deadline;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.function.Function;

/** The functions of SQL's that this node has loaded. Safe for many threads. */
final class SqlFunctions implements SqlFunction.Loader {
  private static final int MAX_LOADED = 256;

  private record Name(String jar, String className) {}

  private final CoprocessorClasses classes;
  private final CoprocessorRunner guard;
  private final Cache<Name, SqlFunction> loaded =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_LOADED).build();

  SqlFunctions(CoprocessorClasses classes, CoprocessorRunner guard) {
    this.classes = classes;
    this.guard = guard;
  }

  Bytes run(Function<SqlFunction.Loader, Bytes> work, Deadline deadline) {
    return guard.call(
        "a call", Duration.ofMillis(deadline.remainingMillis()), () -> work.apply(this));
  }

  @Override
  public SqlFunction load(String jar, String className) {
    return loaded.get(
        new Name(jar, className),
        name -> guard.call("loading " + className, () -> instantiate(name)));
  }

  private SqlFunction instantiate(Name name) throws ReflectiveOperationException {
    String jar = name.jar.isEmpty() ? classes.hbase().pathOf(name.className) : name.jar;
    JarLoader loader = classes.jars().open(jar, file -> new JarLoader(jar, file.read()));
    try {
      Class<?> type = loader.loadClass(name.className);
      if (SqlFunction.class.isAssignableFrom(type)) {
        return type.asSubclass(SqlFunction.class).getConstructor().newInstance();
      }
    } catch (ClassNotFoundException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Jar %.200s has no class '%.200s'.", jar, name.className);
    } catch (NoClassDefFoundError e) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Class %.200s needs %.200s, which its jar lacks. A function implements"
              + " basalt.api.extension.SqlFunction, and not a class of Phoenix's.",
          name.className, e.getMessage());
    }
    throw ErrorCode.INVALID_ARGUMENT.exception(
        "Class %.200s is no basalt.api.extension.SqlFunction.", name.className);
  }
}

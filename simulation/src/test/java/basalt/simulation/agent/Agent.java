package basalt.simulation.agent;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;

/** Rewrites Basalt's classes and the JDK's concurrent ones, so that they call {@link Hooks}. */
public final class Agent implements ClassFileTransformer {
  private static Instrumentation instrumentation;
  private static volatile List<SkippedCall> skipped = List.of();

  private Agent() {}

  public static void premain(String options, Instrumentation given)
      throws UnmodifiableClassException {
    instrumentation = given;
    // A transformer cannot load the classes that it needs itself, so it first runs unregistered.
    Hooks.step();
    ClassRewriter.rehearse();

    given.addTransformer(new Agent(), true);
    rewriteLoaded(Agent::isLibrary);
  }

  /** Leaves these calls out of Basalt's code, and puts back any that were left out before. */
  public static void skip(List<SkippedCall> calls) throws UnmodifiableClassException {
    List<SkippedCall> changed = Stream.concat(skipped.stream(), calls.stream()).toList();
    skipped = calls;
    rewriteLoaded(name -> changed.stream().anyMatch(call -> call.isIn(name)));
  }

  private static void rewriteLoaded(Predicate<String> names) throws UnmodifiableClassException {
    Class<?>[] loaded = instrumentation.getAllLoadedClasses();
    instrumentation.retransformClasses(
        Arrays.stream(loaded)
            .filter(instrumentation::isModifiableClass)
            .filter(type -> names.test(type.getName().replace('.', '/')))
            .toArray(Class<?>[]::new));
  }

  private static boolean isProduct(String name) {
    return name.startsWith("basalt/") && !name.startsWith("basalt/simulation/");
  }

  private static boolean isLibrary(String name) {
    return (name.startsWith("java/util/concurrent/") && !name.endsWith("/LockSupport"))
        || name.startsWith("java/util/ImmutableCollections$")
        || name.startsWith("java/util/Collections$Synchronized")
        || name.equals("java/lang/Thread");
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> loaded, ProtectionDomain domain, byte[] bytes) {
    if (name == null || !(isProduct(name) || isLibrary(name))) {
      return null;
    }
    try {
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      ClassVisitor visitor = new ClassRewriter(writer, name, isProduct(name));
      for (SkippedCall call : isProduct(name) ? skipped : List.<SkippedCall>of()) {
        visitor = call.isIn(name) ? call.skipper(visitor) : visitor;
      }
      new ClassReader(bytes).accept(visitor, 0);
      return writer.toByteArray();
    } catch (RuntimeException | LinkageError e) {
      // The JVM would ignore it, and run the class as it is.
      new IllegalStateException("Cannot rewrite " + name, e).printStackTrace();
      Runtime.getRuntime().halt(1);
      throw e;
    }
  }
}

package basalt.simulation.agent;

import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Turns calls that wait, start threads, or read the time or chance into calls of {@link Hooks}. */
final class CallRedirects extends MethodVisitor {
  static final String HOOKS = "basalt/simulation/agent/Hooks";

  private static final String THREAD = "java/lang/Thread";
  private static final String OBJECT = "java/lang/Object";

  /** For each class, the hooks by the method that they replace. */
  private static final Map<String, Map<String, String>> REPLACED = new HashMap<>();

  static {
    keepNames("java/util/concurrent/locks/LockSupport", "park", "parkNanos", "parkUntil", "unpark");
    keepNames("java/lang/System", "nanoTime", "currentTimeMillis");
    keepNames(THREAD, "start", "interrupt", "isInterrupted", "sleep");
    keepNames("java/security/SecureRandom", "nextLong");
    keepNames("java/util/concurrent/CompletableFuture$Delayer", "delay");
    REPLACED.put("java/util/UUID", Map.of("randomUUID", "randomUuid"));
    REPLACED.put(
        "java/lang/Runtime",
        Map.of("maxMemory", "heapBytes", "totalMemory", "heapBytes", "freeMemory", "heapBytes"));
    REPLACED.put(
        OBJECT, Map.of("wait", "waitOn", "notify", "notifyWaiters", "notifyAll", "notifyWaiters"));
  }

  CallRedirects(MethodVisitor next) {
    super(Opcodes.ASM9, next);
  }

  private static void keepNames(String owner, String... methods) {
    Map<String, String> hooks = new HashMap<>();
    for (String method : methods) {
      hooks.put(method, method);
    }
    REPLACED.put(owner, hooks);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    Handle hook = hookFor(opcode == Opcodes.INVOKESTATIC, owner, name, descriptor);
    if (hook == null) {
      super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    } else {
      super.visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS, hook.getName(), hook.getDesc(), false);
    }
  }

  /** Covers method references, such as {@code System::nanoTime}. */
  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    Object[] redirected = arguments.clone();
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof Handle target) {
        boolean isStatic = target.getTag() == Opcodes.H_INVOKESTATIC;
        Handle hook = hookFor(isStatic, target.getOwner(), target.getName(), target.getDesc());
        redirected[i] = hook == null ? target : hook;
      }
    }
    super.visitInvokeDynamicInsn(name, descriptor, bootstrap, redirected);
  }

  private static Handle hookFor(boolean isStatic, String owner, String name, String descriptor) {
    String type = owner.equals("java/util/concurrent/ForkJoinWorkerThread") ? THREAD : owner;
    String hook = REPLACED.getOrDefault(type, Map.of()).get(name);
    if (hook == null) {
      return null;
    }
    // No + here: linking it would load classes in the middle of a transformation.
    String withReceiver = String.join("", "(L", type, ";", descriptor.substring(1));
    return new Handle(
        Opcodes.H_INVOKESTATIC, HOOKS, hook, isStatic ? descriptor : withReceiver, false);
  }
}

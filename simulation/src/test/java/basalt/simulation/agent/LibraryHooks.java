package basalt.simulation.agent;

import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Hooks a method of the JDK: a thread's end, monitors, and sources of chance. */
final class LibraryHooks extends MethodVisitor {
  private final String className;
  private final String method;
  private boolean hasLeftMonitor;

  LibraryHooks(MethodVisitor next, String className, String method) {
    super(Opcodes.ASM9, next);
    this.className = className;
    this.method = method;
  }

  @Override
  public void visitCode() {
    super.visitCode();
    if (className.equals("java/lang/Thread") && method.equals("exit")) {
      call("threadEnds", "()V");
    }
  }

  @Override
  public void visitInsn(int opcode) {
    boolean isRandom = className.endsWith("/ThreadLocalRandom");
    if (opcode == Opcodes.MONITORENTER) {
      super.visitInsn(Opcodes.DUP);
      call("enterMonitor", "(Ljava/lang/Object;)V");
    } else if (opcode == Opcodes.MONITOREXIT) {
      hasLeftMonitor = true;

    } else if (opcode == Opcodes.LRETURN && isRandom && method.equals("nextSeed")) {
      call(method, "(J)J");
    } else if (opcode == Opcodes.IRETURN && isRandom && method.equals("getProbe")) {
      call(method, "(I)I");
    }
    super.visitInsn(opcode);
  }

  /** Within the range that the monitor's handler covers, a call would stop the JIT compiler. */
  @Override
  public void visitLabel(Label label) {
    super.visitLabel(label);
    if (hasLeftMonitor) {
      hasLeftMonitor = false;
      call("exitMonitor", "()V");
    }
  }

  /** These two fields give {@code Set.of} and {@code Map.of} another order in each JVM. */
  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    if (opcode == Opcodes.GETSTATIC && name.equals("SALT32L")) {
      super.visitInsn(Opcodes.LCONST_0);
    } else if (opcode == Opcodes.GETSTATIC && name.equals("REVERSE")) {
      super.visitInsn(Opcodes.ICONST_0);
    } else {
      super.visitFieldInsn(opcode, owner, name, descriptor);
    }
  }

  private void call(String hook, String descriptor) {
    super.visitMethodInsn(Opcodes.INVOKESTATIC, CallRedirects.HOOKS, hook, descriptor, false);
  }
}

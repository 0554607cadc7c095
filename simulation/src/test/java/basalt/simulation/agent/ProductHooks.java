package basalt.simulation.agent;

import java.util.Set;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Hooks a method of Basalt. Its monitors become simulated ones, and it takes a step wherever it
 * touches what threads share: a monitor, a volatile field, or anything in java.util.concurrent.
 */
final class ProductHooks extends MethodVisitor {

  private final String className;

  private final boolean isSynchronized;
  private final boolean isStatic;
  private final Set<String> volatileFields;
  private final Label body = new Label();

  ProductHooks(MethodVisitor next, String className, int access, Set<String> volatileFields) {
    super(Opcodes.ASM9, next);
    this.className = className;
    this.volatileFields = volatileFields;

    isSynchronized = (access & Opcodes.ACC_SYNCHRONIZED) != 0;
    isStatic = (access & Opcodes.ACC_STATIC) != 0;
  }

  @Override
  public void visitCode() {
    super.visitCode();
    if (isSynchronized) {
      if (isStatic) {
        super.visitLdcInsn(Type.getObjectType(className));
      } else {
        super.visitVarInsn(Opcodes.ALOAD, 0);
      }
      visitInsn(Opcodes.MONITORENTER);
      super.visitLabel(body);
    }
  }

  @Override
  public void visitInsn(int opcode) {
    boolean returns = opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN;
    if (opcode == Opcodes.MONITORENTER) {
      call("step", "()V");
      call("enterMonitor", "(Ljava/lang/Object;)V");
    } else if (opcode == Opcodes.MONITOREXIT) {
      super.visitInsn(Opcodes.POP);
      call("exitMonitor", "()V");
    } else {
      if (returns && isSynchronized) {
        call("exitMonitor", "()V");
      }
      super.visitInsn(opcode);
    }
  }

  /** A handler that covers itself, and now has a call in it, would stop the JIT compiler. */
  @Override
  public void visitTryCatchBlock(Label start, Label end, Label handler, String type) {
    if (start != handler) {
      super.visitTryCatchBlock(start, end, handler, type);
    }
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    if (owner.startsWith("java/util/concurrent/") && !owner.endsWith("/TimeUnit")) {
      call("step", "()V");
    }
    super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    if (owner.equals(className) && volatileFields.contains(name)) {
      call("step", "()V");
    }
    super.visitFieldInsn(opcode, owner, name, descriptor);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    if (isSynchronized) {
      Label handler = new Label();
      super.visitTryCatchBlock(body, handler, handler, null);
      super.visitLabel(handler);
      super.visitFrame(Opcodes.F_FULL, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
      call("exitMonitor", "()V");
      super.visitInsn(Opcodes.ATHROW);
    }
    super.visitMaxs(maxStack, maxLocals);
  }

  private void call(String hook, String descriptor) {
    super.visitMethodInsn(Opcodes.INVOKESTATIC, CallRedirects.HOOKS, hook, descriptor, false);
  }
}

package basalt.simulation.agent;

import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * A call that a class of Basalt is to leave out. Its result becomes zero, false or null; or, if it
 * takes and returns a string, that string.
 */
public final class SkippedCall {
  private final String className;
  private final String caller;
  private final String callee;
  private volatile boolean isFound;

  /**
   * Names the call.
   *
   * @param className without its package
   * @param caller a method of that class, with its lambdas, or empty for all
   * @param callee a method's name, perhaps after its class and a dot
   */
  public SkippedCall(String className, String caller, String callee) {
    this.className = "/" + className;
    this.caller = caller;
    this.callee = callee;
  }

  /** Whether a class that was loaded has such a call. */
  public boolean isFound() {
    return isFound;
  }

  boolean isIn(String internalName) {
    return internalName.startsWith("basalt/") && internalName.endsWith(className);
  }

  ClassVisitor skipper(ClassVisitor next) {
    return new ClassVisitor(Opcodes.ASM9, next) {
      @Override
      public MethodVisitor visitMethod(
          int access, String name, String descriptor, String signature, String[] exceptions) {
        MethodVisitor method = super.visitMethod(access, name, descriptor, signature, exceptions);
        return caller.isEmpty() || name.equals(caller) || name.startsWith("lambda$" + caller + "$")
            ? new Skipper(method)
            : method;
      }
    };
  }

  private final class Skipper extends MethodVisitor {
    Skipper(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      if (!(owner + "." + name).endsWith(callee.contains(".") ? "/" + callee : "." + callee)) {
        super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        return;
      }
      isFound = true;
      Type[] arguments = Type.getArgumentTypes(descriptor);
      if (opcode != Opcodes.INVOKESTATIC
          && descriptor.equals("(Ljava/lang/String;)Ljava/lang/String;")) {
        super.visitInsn(Opcodes.SWAP);
        super.visitInsn(Opcodes.POP);
        return;
      }
      for (int i = arguments.length - 1; i >= 0; i--) {
        super.visitInsn(arguments[i].getSize() == 2 ? Opcodes.POP2 : Opcodes.POP);
      }
      if (opcode != Opcodes.INVOKESTATIC) {
        super.visitInsn(Opcodes.POP);
      }
      super.visitInsn(
          switch (Type.getReturnType(descriptor).getSort()) {
            case Type.VOID -> Opcodes.NOP;
            case Type.LONG -> Opcodes.LCONST_0;
            case Type.FLOAT -> Opcodes.FCONST_0;
            case Type.DOUBLE -> Opcodes.DCONST_0;
            case Type.OBJECT, Type.ARRAY -> Opcodes.ACONST_NULL;
            default -> Opcodes.ICONST_0;
          });
    }
  }

  @Override
  public String toString() {
    return callee + " in " + className.substring(1) + (caller.isEmpty() ? "" : "." + caller);
  }
}

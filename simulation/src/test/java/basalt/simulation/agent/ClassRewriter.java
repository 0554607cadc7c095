package basalt.simulation.agent;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Chooses the changes for each method of a class. */
final class ClassRewriter extends ClassVisitor {
  private final String className;
  private final boolean isProduct;
  private final Set<String> volatileFields = new HashSet<>();

  ClassRewriter(ClassVisitor next, String className, boolean isProduct) {
    super(Opcodes.ASM9, next);
    this.className = className;
    this.isProduct = isProduct;
  }

  /** Rewrites a large class for nothing, which loads all that rewriting needs. */
  static void rehearse() {
    String name = "java/util/concurrent/ConcurrentHashMap";
    try {
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      new ClassReader(name).accept(new ClassRewriter(writer, name, true), 0);
      writer.toByteArray();
      new LibraryHooks(null, name, name).visitEnd();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public FieldVisitor visitField(
      int access, String name, String descriptor, String signature, Object value) {
    if ((access & Opcodes.ACC_VOLATILE) != 0) {
      volatileFields.add(name);
    }
    return super.visitField(access, name, descriptor, signature, value);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    int newAccess = isProduct ? access & ~Opcodes.ACC_SYNCHRONIZED : access;
    MethodVisitor next = super.visitMethod(newAccess, name, descriptor, signature, exceptions);
    if (name.equals("<clinit>")) {
      next = countingInitializer(next);
    }
    if (isProduct) {
      return new ProductHooks(new CallRedirects(next), className, access, volatileFields);
    }
    // Thread's own calls are the real thing, which the hooks end in.
    return new LibraryHooks(
        className.equals("java/lang/Thread") ? next : new CallRedirects(next), className, name);
  }

  private static MethodVisitor countingInitializer(MethodVisitor next) {
    return new MethodVisitor(Opcodes.ASM9, next) {
      @Override
      public void visitCode() {
        super.visitCode();
        add(Opcodes.ICONST_1);
      }

      @Override
      public void visitInsn(int opcode) {
        if (opcode == Opcodes.RETURN) {
          add(Opcodes.ICONST_M1);
        }
        super.visitInsn(opcode);
      }

      private void add(int constant) {
        super.visitInsn(constant);
        super.visitMethodInsn(
            Opcodes.INVOKESTATIC, CallRedirects.HOOKS, "addInitializers", "(I)V", false);
      }
    };
  }
}

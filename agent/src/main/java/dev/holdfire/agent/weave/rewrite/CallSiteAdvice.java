package dev.holdfire.agent.weave.rewrite;

import dev.holdfire.agent.weave.find.ClassFiles;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.site.AdviceCall;
import java.util.Arrays;
import java.util.List;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.matcher.ElementMatchers;
import org.jspecify.annotations.Nullable;

/** Inserts the advice of a {@link Hook.AtCall}. */
final class CallSiteAdvice {
  private final Hook.AtCall hook;
  private final String descriptor;
  private boolean matched;

  private CallSiteAdvice(Hook.AtCall hook, String descriptor) {
    this.hook = hook;
    this.descriptor = descriptor;
  }

  /** Null if none of the methods makes the call. */
  static byte @Nullable [] insert(
      byte[] bytes,
      Hook.AtCall hook,
      List<? extends MethodDescription> in,
      TypeDescription advice) {
    MethodDescription target =
        advice.getDeclaredMethods().filter(ElementMatchers.named(hook.adviceMethod())).getOnly();
    CallSiteAdvice insertion = new CallSiteAdvice(hook, target.getDescriptor());
    List<String> methods = in.stream().map(ClassFiles::key).toList();
    byte[] woven = Bytecode.rewrite(bytes, 0, next -> insertion.into(methods, next));
    return insertion.matched ? woven : null;
  }

  private ClassVisitor into(List<String> methods, ClassVisitor next) {
    return new ClassVisitor(ClassFiles.ASM, next) {
      @Override
      public MethodVisitor visitMethod(
          int access, String name, String desc, String signature, String[] exceptions) {
        MethodVisitor code = super.visitMethod(access, name, desc, signature, exceptions);
        boolean isStatic = (access & Opcodes.ACC_STATIC) != 0;
        return methods.contains(name + desc) ? new Inserter(code, isStatic) : code;
      }
    };
  }

  /** A filter of the wrong type would fail verification, and break the library. */
  private boolean fits(String owner, String called) {
    Type filtered = Type.getReturnType(descriptor);
    Type[] arguments = Type.getArgumentTypes(called);
    if (hook.when() == Hook.When.INSTEAD) {
      Type[] taken = Type.getArgumentTypes(descriptor);
      return taken[0].getInternalName().equals(owner)
          && called.equals(
              Type.getMethodDescriptor(filtered, Arrays.copyOfRange(taken, 1, taken.length - 1)));
    }
    if (filtered.equals(Type.VOID_TYPE)) {
      return true;
    }
    return hook.when() == Hook.When.AFTER
        ? filtered.equals(Type.getReturnType(called))
        : arguments.length > 0 && filtered.equals(arguments[arguments.length - 1]);
  }

  private final class Inserter extends MethodVisitor {
    private final boolean isStatic;

    Inserter(MethodVisitor next, boolean isStatic) {
      super(ClassFiles.ASM, next);
      this.isStatic = isStatic;
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String desc, boolean itf) {
      boolean isHooked = name.equals(hook.called()) && fits(owner, desc);
      if (isHooked && hook.when() == Hook.When.INSTEAD) {
        callAdvice();
        return;
      }
      if (isHooked && hook.when() == Hook.When.BEFORE) {
        callAdvice();
      }
      super.visitMethodInsn(opcode, owner, name, desc, itf);
      if (isHooked && hook.when() == Hook.When.AFTER) {
        callAdvice();
      }
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      super.visitMaxs(maxStack + 1, maxLocals);
    }

    private void callAdvice() {
      matched = true;
      if (isStatic) {
        super.visitInsn(Opcodes.ACONST_NULL);
      } else {
        super.visitVarInsn(Opcodes.ALOAD, 0);
      }
      boolean isInstead = hook.when() == Hook.When.INSTEAD;
      boolean isFilter = !isInstead && !Type.getReturnType(descriptor).equals(Type.VOID_TYPE);
      AdviceCall call =
          new AdviceCall(
              hook.advice().getName(),
              AdviceCall.Pairing.ALONE,
              false,
              isFilter ? 0 : AdviceCall.NONE,
              isInstead ? hook.called() : "");
      super.visitInvokeDynamicInsn(
          hook.adviceMethod(), descriptor, Bytecode.bootstrap("advice"), call.encode());
    }
  }
}

package dev.holdfire.agent.weave.site;

import dev.holdfire.agent.weave.find.ClassFiles;
import dev.holdfire.agent.weave.hook.Hook;
import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** Marks where advice makes the call that it replaces, so that a {@link ReplacedCall} sees it. */
public final class ReplacedCalls {
  private static final Handle LINK =
      new Handle(
          Opcodes.H_INVOKESTATIC,
          Type.getInternalName(ReplacedCall.class),
          "link",
          MethodType.methodType(
                  CallSite.class, MethodHandles.Lookup.class, String.class, MethodType.class)
              .toMethodDescriptorString(),
          false);

  /** By the binary name of an outermost class of advice. */
  private static final Map<String, ReplacedCalls> BY_ADVICE = new ConcurrentHashMap<>();

  private final List<Hook.AtCall> hooks = new CopyOnWriteArrayList<>();
  private final Set<String> marked = ConcurrentHashMap.newKeySet();

  /** A call through a method reference cannot be marked. */
  private final Set<String> referenced = ConcurrentHashMap.newKeySet();

  private ReplacedCalls() {}

  /** Called for each hook that replaces a call, before any advice is linked. */
  public static void expect(Hook.AtCall hook) {
    String advice = AdviceLoader.outermost(hook.advice().getName());
    BY_ADVICE.computeIfAbsent(advice, unused -> new ReplacedCalls()).hooks.add(hook);
  }

  /** Whether a call that no {@link ReplacedCall} has seen was certainly not made. */
  static boolean areSeen(AdviceCall call) {
    ReplacedCalls calls = BY_ADVICE.get(AdviceLoader.outermost(call.advice()));
    return calls != null
        && calls.marked.contains(call.replaced())
        && !calls.referenced.contains(call.replaced());
  }

  static byte[] markIn(String className, byte[] bytes) {
    ReplacedCalls calls = BY_ADVICE.get(AdviceLoader.outermost(className));
    if (calls == null) {
      return bytes;
    }
    Set<String> replaced = new HashSet<>();
    calls.hooks.forEach(hook -> addReplaced(hook, replaced));
    ClassWriter writer = new ClassWriter(0);
    ClassVisitor marker =
        new ClassVisitor(ClassFiles.ASM, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String desc, String signature, String[] thrown) {
            return calls.marking(
                super.visitMethod(access, name, desc, signature, thrown), replaced);
          }
        };
    ClassFiles.reader(bytes).accept(marker, 0);
    return writer.toByteArray();
  }

  /** Adds the owner and name of the method. Its owner is the advice's first parameter. */
  private static void addReplaced(Hook.AtCall hook, Set<String> replaced) {
    ClassVisitor finder =
        new ClassVisitor(ClassFiles.ASM) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String name, String desc, String signature, String[] thrown) {
            if (name.equals(hook.adviceMethod())) {
              replaced.add(Type.getArgumentTypes(desc)[0].getInternalName() + "." + hook.called());
            }
            return null;
          }
        };
    byte[] advice = ClassFiles.find(ClassFiles.AGENT_CLASSES, hook.advice().getName());
    ClassFiles.reader(Objects.requireNonNull(advice)).accept(finder, ClassReader.SKIP_CODE);
  }

  private MethodVisitor marking(MethodVisitor next, Set<String> replaced) {
    return new MethodVisitor(ClassFiles.ASM, next) {
      @Override
      public void visitMethodInsn(int opcode, String owner, String name, String desc, boolean itf) {
        boolean isVirtual = opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE;
        if (isVirtual && replaced.contains(owner + "." + name)) {
          marked.add(name);
          super.visitInvokeDynamicInsn(name, "(L" + owner + ";" + desc.substring(1), LINK);
        } else {
          super.visitMethodInsn(opcode, owner, name, desc, itf);
        }
      }

      @Override
      public void visitInvokeDynamicInsn(String name, String desc, Handle link, Object... given) {
        for (Object constant : given) {
          if (constant instanceof Handle method
              && replaced.contains(method.getOwner() + "." + method.getName())) {
            referenced.add(method.getName());
          }
        }
        super.visitInvokeDynamicInsn(name, desc, link, given);
      }
    };
  }
}

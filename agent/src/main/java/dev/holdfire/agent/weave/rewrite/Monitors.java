package dev.holdfire.agent.weave.rewrite;

import static net.bytebuddy.jar.asm.Opcodes.ACC_STATIC;
import static net.bytebuddy.jar.asm.Opcodes.ACC_SYNCHRONIZED;

import dev.holdfire.agent.weave.find.ClassFiles;
import dev.holdfire.agent.weave.find.Declaration;
import dev.holdfire.agent.weave.find.Hierarchy;
import dev.holdfire.agent.weave.find.ToolClass;
import dev.holdfire.agent.weave.find.ToolFinder;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.matcher.ElementMatchers;
import org.jspecify.annotations.Nullable;

/**
 * Turns a {@code synchronized} write into one with a synchronized block, so that the guard runs
 * outside the monitor. A twin would otherwise wait unseen, and run as soon as the first succeeds.
 */
final class Monitors {
  private Monitors() {}

  static Set<String> movable(TypeDescription type, Map<String, Declaration> tools) {
    Set<String> movable = new HashSet<>();
    for (MethodDescription method : synchronizedWrites(type, tools)) {
      String key = ClassFiles.key(method);
      if (method.isPrivate() || !hasComputedSerialVersion(type)) {
        movable.add(key);
      } else {
        ToolFinder.warnOfWaitingTwin(signature(tools, method), "Give the class a serialVersionUID");
      }
    }
    ClassFileVersion version = type.getClassFileVersion();
    return version != null && version.isAtLeast(ClassFileVersion.JAVA_V6) ? movable : Set.of();
  }

  /** A loaded class must keep the modifiers that it was given the first time. */
  static Set<String> kept(
      TypeDescription type, Map<String, Declaration> tools, @Nullable ToolClass wovenBefore) {
    if (wovenBefore != null) {
      return wovenBefore.unlocked();
    }
    for (MethodDescription method : synchronizedWrites(type, tools)) {
      ToolFinder.warnOfWaitingTwin(
          signature(tools, method), "Start the JVM with -javaagent and no ahead-of-time cache");
    }
    return Set.of();
  }

  private static List<? extends MethodDescription> synchronizedWrites(
      TypeDescription type, Map<String, Declaration> tools) {
    return type.getDeclaredMethods()
        .filter(
            method -> {
              Declaration found = tools.get(ClassFiles.key(method));
              return found != null && found.tool().isDeclaredWrite() && method.isSynchronized();
            });
  }

  private static String signature(Map<String, Declaration> tools, MethodDescription method) {
    return Objects.requireNonNull(tools.get(ClassFiles.key(method))).tool().signature();
  }

  /** The computed value depends on the modifiers of methods, and stored objects on the value. */
  private static boolean hasComputedSerialVersion(TypeDescription type) {
    return Hierarchy.isAny(type, Set.of(Serializable.class.getName()))
        && !type.isEnum()
        && !type.isRecord()
        && type.getDeclaredFields().filter(ElementMatchers.named("serialVersionUID")).isEmpty();
  }

  static byte[] moveIntoBodies(byte[] bytes, Set<String> methods) {
    Map<String, Integer> firstFreeSlot = countLocals(bytes);
    String owner = ClassFiles.reader(bytes).getClassName();
    return Bytecode.rewrite(
        bytes,
        ClassReader.EXPAND_FRAMES,
        next ->
            new ClassVisitor(ClassFiles.ASM, next) {
              @Override
              public MethodVisitor visitMethod(
                  int access, String name, String desc, String signature, String[] exceptions) {
                if (!methods.contains(name + desc)) {
                  return super.visitMethod(access, name, desc, signature, exceptions);
                }
                return new Block(
                    super.visitMethod(
                        access & ~ACC_SYNCHRONIZED, name, desc, signature, exceptions),
                    owner,
                    (access & ACC_STATIC) != 0,
                    Type.getArgumentTypes(desc),
                    firstFreeSlot.getOrDefault(name + desc, 0));
              }
            });
  }

  private static Map<String, Integer> countLocals(byte[] bytes) {
    Map<String, Integer> counts = new HashMap<>();
    ClassVisitor counter =
        new ClassVisitor(ClassFiles.ASM) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String desc, String signature, String[] exceptions) {
            return new MethodVisitor(ClassFiles.ASM) {
              @Override
              public void visitMaxs(int maxStack, int maxLocals) {
                counts.put(name + desc, maxLocals);
              }
            };
          }
        };
    ClassFiles.reader(bytes).accept(counter, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    return counts;
  }

  /** The lock gets a local of its own, or the JIT cannot pair enter with exit, and gives up. */
  private static final class Block extends MethodVisitor {
    private final String owner;
    private final boolean isStatic;
    private final Type[] parameters;
    private final int lock;
    private final Label start = new Label();

    Block(MethodVisitor next, String owner, boolean isStatic, Type[] parameters, int lock) {
      super(ClassFiles.ASM, next);
      this.owner = owner;
      this.isStatic = isStatic;
      this.parameters = parameters;
      this.lock = lock;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      if (isStatic) {
        super.visitLdcInsn(Type.getObjectType(owner));
      } else {
        super.visitVarInsn(Opcodes.ALOAD, 0);
      }
      super.visitInsn(Opcodes.DUP);
      super.visitVarInsn(Opcodes.ASTORE, lock);
      super.visitInsn(Opcodes.MONITORENTER);
      super.visitLabel(start);
    }

    @Override
    public void visitFrame(int type, int count, Object[] locals, int depth, Object[] stack) {
      List<Object> withLock = new ArrayList<>(Arrays.asList(locals).subList(0, count));
      long wide = withLock.stream().filter(Block::isWide).count();
      while (withLock.size() + wide < lock) {
        withLock.add(Opcodes.TOP);
      }
      withLock.add("java/lang/Object");
      super.visitFrame(type, withLock.size(), withLock.toArray(), depth, stack);
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
        unlock();
      }
      super.visitInsn(opcode);
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      Label handler = new Label();
      super.visitLabel(handler);
      // Advice requires the parameters in every frame.
      List<Object> locals = new ArrayList<>(isStatic ? List.of() : List.of(owner));
      Arrays.stream(parameters).map(Block::frameType).forEach(locals::add);
      visitFrame(
          Opcodes.F_NEW, locals.size(), locals.toArray(), 1, new Object[] {"java/lang/Throwable"});
      unlock();
      super.visitInsn(Opcodes.ATHROW);
      // Listed last, so that the body's own handlers come first.
      super.visitTryCatchBlock(start, handler, handler, null);
      super.visitMaxs(maxStack + 2, maxLocals + 1);
    }

    private void unlock() {
      super.visitVarInsn(Opcodes.ALOAD, lock);
      super.visitInsn(Opcodes.MONITOREXIT);
    }

    private static boolean isWide(Object frameType) {
      return Opcodes.LONG.equals(frameType) || Opcodes.DOUBLE.equals(frameType);
    }

    private static Object frameType(Type type) {
      return switch (type.getSort()) {
        case Type.LONG -> Opcodes.LONG;
        case Type.DOUBLE -> Opcodes.DOUBLE;
        case Type.FLOAT -> Opcodes.FLOAT;
        case Type.OBJECT, Type.ARRAY -> type.getInternalName();
        default -> Opcodes.INTEGER;
      };
    }
  }
}
